#include "Engine/Core/Error.h"
#include "Engine/Model/Internal/Import.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <fstream>
#include <sstream>

namespace Engine::Import {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

std::string ReadPart(const fs::path& path, uintmax_t offset, size_t bytes)
{
	std::string text(bytes, '\0');
	if (!std::ifstream(path, std::ios::binary).seekg(std::streamoff(offset)).read(text.data(), std::streamsize(bytes)))
		throw Error("it cannot be read: {}", std::generic_category().message(errno));
	return text;
}

void CheckLength(std::string_view what, uintmax_t actual, uintmax_t promised)
{
	if (actual < promised)
		throw Error("{} is cut short: it has {} of its {} bytes. Export or copy it again.", what, actual, promised);
}

void CheckLimit(const char* what, uintmax_t count, uintmax_t limit)
{
	if (count > limit)
		throw Error("it has {} {}, over the limit of {}. Simplify or split it.", count, what, limit);
}

const Json& GetMember(const Json& object, const char* name)
{
	static const Json nothing;
	return object.contains(name) ? object[name] : nothing;
}

/// Large enough to be over any limit, and small enough to add up.
uintmax_t GetCount(const Json& object, const char* name)
{
	return uintmax_t(std::clamp(object.value(name, 0.0), 0.0, 1e12));
}

void CheckExtensions(const Json& gltf)
{
	for (const Json& required : GetMember(gltf, "extensionsRequired"))
		if (const auto name = required.get<std::string>();
		    !name.starts_with("KHR_materials_") && name != "KHR_texture_transform" && name != "KHR_lights_punctual" &&
		    name != "KHR_draco_mesh_compression")
			throw Error("it needs the extension {}, which is not supported. Export it without that.", name);
}

/// Returns the bytes in files of their own.
uintmax_t CheckBuffers(const Json& gltf, const fs::path& path, uintmax_t binaryBytes)
{
	uintmax_t outside = 0;
	for (const Json& buffer : GetMember(gltf, "buffers"))
	{
		const uintmax_t promised = GetCount(buffer, "byteLength");
		if (!buffer.contains("uri"))
			CheckLength("its binary chunk", binaryBytes, promised);
		else if (const auto& uri = buffer["uri"].get_ref<const std::string&>(); uri.starts_with("data:"))
			CheckLength("an embedded buffer", uri.size() * 3 / 4, promised);
		else
		{
			const fs::path file = ResolveName(path, uri, true);
			std::error_code error;
			const uintmax_t bytes = fs::file_size(file, error);
			if (error)
				throw Error("its buffer {} cannot be read: {}. Keep that file with it.", file.string(),
				            error.message());
			CheckLength(file.string(), bytes, promised);
			outside += bytes;
		}
	}
	return outside;
}

void CheckCounts(const Json& gltf)
{
	const Json& accessors = GetMember(gltf, "accessors");
	const auto count = [&](const Json& index) { return GetCount(accessors.at(index.get<size_t>()), "count"); };
	uintmax_t vertices = 0, corners = 0, values = 0;
	for (const Json& mesh : GetMember(gltf, "meshes"))
		for (const Json& primitive : GetMember(mesh, "primitives"))
		{
			const Json& position = primitive.at("attributes").at("POSITION");
			constexpr int triangleList = 4;
			vertices += count(position);
			corners += count(primitive.value("indices", position)) *
			           (primitive.value("mode", triangleList) > triangleList ? 3 : 1);
			// assimp gives each morph target a copy of the whole mesh.
			values += count(position) * primitive["attributes"].size() * (GetMember(primitive, "targets").size() + 1);
			for (const Json& attribute : primitive["attributes"])
				if (count(attribute) != count(position))
					throw Error("a mesh has {} positions, but {} values of another attribute", count(position),
					            count(attribute));
		}
	CheckLimit("vertices", vertices, Model::MostTriangles);
	CheckLimit("triangles", corners / 3, Model::MostTriangles);
	for (const Json& accessor : accessors)
	{
		if (!accessor.contains("bufferView"))
			values += GetCount(accessor, "count");
		else if (GetCount(accessor, "count") >
		         GetCount(gltf.at("bufferViews").at(accessor["bufferView"].get<size_t>()), "byteLength"))
			throw Error("an accessor claims {} values, which its buffer view cannot hold", GetCount(accessor, "count"));
	}
	CheckLimit("attribute values", values, Model::MostTriangles * 10);
}

void CheckNodes(const Json& gltf)
{
	const Json& nodes = GetMember(gltf, "nodes");
	CheckLimit("nodes", nodes.size(), Model::MostNodes);
	constexpr size_t none = SIZE_MAX;
	std::vector<size_t> parents(nodes.size(), none);
	for (size_t node = 0; node < nodes.size(); node++)
		for (const Json& child : GetMember(nodes.at(node), "children"))
			if (const auto index = child.get<size_t>();
			    index >= nodes.size() || std::exchange(parents[index], node) != none)
				throw Error("node {} does not exist, or has two parents", index);
	for (size_t node = 0; node < nodes.size(); node++)
		for (size_t above = node, depth = 0; above != none; above = parents[above])
			if (++depth > Model::MostDepth)
				throw Error("its nodes form a cycle, or nest more than {} deep", Model::MostDepth);
}

void CheckGltf(const fs::path& path, FileFacts& facts)
{
	std::string text;
	uintmax_t binaryBytes = 0;
	if (GetFormat(path) == ".glb")
	{
		struct
		{
			std::array<char, 4> Magic;
			uint32_t Version, Bytes, JsonBytes, JsonType;
		} header{};
		CheckLength("its header", facts.Bytes, sizeof header);
		std::memcpy(&header, ReadPart(path, 0, sizeof header).data(), sizeof header);
		if (std::string_view(header.Magic.data(), 4) != "glTF" || header.Version != 2)
			throw Error("it is not a GLB file of version 2");
		CheckLength("the file", facts.Bytes,
		            std::max<uintmax_t>(header.Bytes, uintmax_t(header.JsonBytes) + sizeof header));
		text = ReadPart(path, sizeof header, header.JsonBytes);
		binaryBytes = facts.Bytes - sizeof header - header.JsonBytes;
	}
	else
		text = ReadPart(path, 0, facts.Bytes);

	const Json gltf = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
		constexpr int deepest = 64;
		CheckLimit("levels of JSON", uintmax_t(depth), deepest);
		return true;
	});
	if (!gltf.value("/asset/version"_json_pointer, "").starts_with('2'))
		throw Error("it is not glTF 2");
	CheckExtensions(gltf);
	facts.Bytes += CheckBuffers(gltf, path, binaryBytes);
	CheckLimit("bytes", facts.Bytes, Model::MostFileBytes);
	CheckCounts(gltf);
	CheckNodes(gltf);
	for (const Json& material : GetMember(gltf, "materials"))
		if (material.contains("name"))
			facts.EmissiveStrengths[material["name"]] =
			    material.value("/extensions/KHR_materials_emissive_strength/emissiveStrength"_json_pointer, 1.0f);
}

/// An OBJ file has no length of its own, so only a cut inside a line shows.
void CheckObj(const fs::path& path, uintmax_t bytes)
{
	const size_t tailBytes = std::min<uintmax_t>(bytes, 4096);
	const std::string tail = ReadPart(path, bytes - tailBytes, tailBytes);
	if (tail.find('\0') != std::string::npos)
		throw Error("this is UTF-16 or binary data. An OBJ file is UTF-8 text.");
	std::istringstream lastLine(tail.substr(tail.find_last_of("\r\n") + 1));
	const std::vector<std::string> words(std::istream_iterator<std::string>{lastLine}, {});
	const auto slashes = [](const std::string& word) { return std::count(word.begin(), word.end(), '/'); };
	// Vertices are there for the faces that follow them.
	if (!words.empty() &&
	    (words[0].starts_with('v') || (words[0] == "f" && (words.size() < 4 || words.back().ends_with('/') ||
	                                                       slashes(words.back()) != slashes(words[1])))))
		throw Error("the file is cut short: it ends in the middle of its '{}' lines. Export or copy it again.",
		            words[0]);
}

}

std::string GetFormat(const fs::path& path)
{
	std::string extension = path.extension().string();
	for (char& letter : extension)
		letter = char(std::tolower(static_cast<unsigned char>(letter)));
	return extension;
}

fs::path ResolveName(const fs::path& model, std::string name, bool isUri)
{
	for (size_t at = name.find('%'); isUri && at != std::string::npos && at + 2 < name.size();
	     at = name.find('%', at + 1))
		if (uint8_t code = 0; std::from_chars(&name[at + 1], &name[at + 3], code, 16).ptr == &name[at + 3])
			name.replace(at, 3, 1, char(code));
	std::replace(name.begin(), name.end(), '\\', '/');
	// Exporters write paths of the artist's own disk, and the files then travel in one folder.
	const fs::path named = model.parent_path() / name, beside = model.parent_path() / named.filename();
	std::error_code ignored;
	return !fs::exists(named, ignored) && fs::exists(beside, ignored) ? beside : named;
}

FileFacts CheckFile(const fs::path& path)
{
	if (!Model::IsModelFile(path))
		throw Error("it is not a .glb, .gltf or .obj file. Export it as one of those.");
	std::error_code error;
	FileFacts facts{.IsGltf = GetFormat(path) != ".obj", .Bytes = fs::file_size(path, error)};
	if (error)
		throw Error("it cannot be read: {}", error.message());
	if (facts.Bytes == 0)
		throw Error("the file is empty");
	CheckLimit("bytes", facts.Bytes, Model::MostFileBytes);
	try
	{
		facts.IsGltf ? CheckGltf(path, facts) : CheckObj(path, facts.Bytes);
	}
	catch (const Json::exception& problem)
	{
		constexpr size_t longest = 200;
		const std::string_view message = problem.what();
		throw Error("its JSON is damaged or cut short: {}", message.substr(message.find("] ") + 2, longest));
	}
	return facts;
}

}
