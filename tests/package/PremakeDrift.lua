-- Fails if premake5.lua and CMake disagree on the Sandbox's sources, definitions, C++ standard or libraries.
-- Debian has no premake5, so this stands in for the part of it that premake5.lua calls.
-- In the checkout: ninja -C BUILD -t commands Sandbox | lua PremakeDrift.lua
local function newBuild()
	return { source = {}, definition = {}, standard = {}, library = {} }
end
local premake, cmake = newBuild(), newBuild()

local function sourceName(file)
	return file:match(".*/(Engine/src/.*)") or file:match(".*/(Sandbox/src/.*)") or file:match("[^/]*$")
end

local function outputOf(command)
	local pipe = assert(io.popen(command))
	local output = pipe:read("a")
	return output, select(3, pipe:close())
end

-- What premake would give gmake for Release.
local active = true
local function recorder(record)
	return function(values)
		for _, value in ipairs(not active and {} or type(values) == "table" and values or { values }) do
			record(value)
		end
	end
end

local api = { _ACTION = "gmake", _OPTIONS = { font = "" }, ipairs = ipairs, error = error }
api.os = { outputof = outputOf, execute = function() return true end, host = function() return "linux" end }
api.path = { getabsolute = function(path) return "/" .. path end }
api.defines = recorder(function(text) premake.definition[text:gsub('"', "")] = true end)
api.cppdialect = recorder(function(dialect) premake.standard[dialect:lower()] = true end)
api.links = recorder(function(name) premake.library[name] = true end)
api.files = recorder(function(pattern)
	local folder, ending = pattern:match("(.*)/%*%*(.*)")
	local files = folder and outputOf(("find './%s' -name '*%s'"):format(folder, ending)) or pattern
	for file in files:gmatch("[^\n]+") do
		premake.source[sourceName(file)] = not file:find("%.h$") or nil
	end
end)
function api.filter(term)
	active = type(term) == "table" or term == "configurations:Release" or term == "action:gmake*"
end
function api.include(folder)
	assert(loadfile(folder .. "/premake5.lua", "t", api))()
end
-- Any other call is an error, so that one that matters cannot go unseen.
for name in ([[workspace project location configurations startproject language kind targetdir objdir debugdir optimize
	symbols system architecture buildoptions disablewarnings includedirs externalincludedirs linkgroups newoption
	postbuildcommands]]):gmatch("%S+") do
	api[name] = function() end
end
api.include(".")

for command in io.lines() do
	local file = command:match(" %-c '?(.-)'?$")
	if file and not file:find("cmake_pch") then
		cmake.source[sourceName(file)] = true
		for text in command:gmatch(" %-D(%S+)") do
			cmake.definition[text:gsub('[\\"]', "")] = true
		end
		for standard in command:gmatch(" %-std=(%S+)") do
			cmake.standard[standard] = true
		end
	elseif command:find(" %-o bin/Sandbox ") then
		for word in command:gmatch("%S+") do
			local name = word:match("^%-l(.+)") or word:match("/lib([^/]+)%.a$") or word:match("/lib([^/]+)%.so[.%d]*$")
			if name then
				cmake.library[name] = true
			end
		end
	end
end

-- These change nothing on Linux: one marks imports from a DLL, and the other two are in the C library.
cmake.definition.FMT_SHARED, premake.definition.FMT_SHARED, cmake.library.rt, cmake.library.pthread = nil, nil, nil, nil

local agree = true
local function report(kind, has, lacks, message)
	assert(next(has[kind]), "Found no " .. kind)
	for name in pairs(has[kind]) do
		if not lacks[kind][name] then
			print(message:format(kind, name))
			agree = false
		end
	end
end
for kind in pairs(cmake) do
	report(kind, cmake, premake, "premake5.lua lacks CMake's %s %s")
	-- pkg-config names more of glslang's archives than are used.
	if kind ~= "library" then
		report(kind, premake, cmake, "CMake lacks premake5.lua's %s %s")
	end
end
os.exit(agree)
