#include "Engine/Assets/AssetPaths.h"

#include "Engine/Core/Files.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

namespace Engine::Assets {

namespace fs = std::filesystem;

namespace {

/// What the app's own use of paths has shown about its project.
struct KnownPaths
{
	static KnownPaths& Get()
	{
		static auto* const known = new KnownPaths; // Never destroyed: users save scenes from statics.
		return *known;
	}

	std::mutex Mutex;
	/// The working directories in which it has found a file by a relative path. Each is the root of a project.
	std::set<fs::path> Folders;
	/// The paths by which files have named assets, by where they led.
	std::map<fs::path, fs::path> Names;
};

bool Exists(const fs::path& path)
{
	std::error_code ignored;
	return fs::exists(path, ignored);
}

bool AreOneFile(const fs::path& a, const fs::path& b)
{
	std::error_code ignored;
	return a == b || fs::equivalent(a, b, ignored);
}

ptrdiff_t CountStepsUp(const fs::path& path)
{
	return std::count(path.begin(), path.end(), "..");
}

/// The nearest folder at or above a file that holds `name`.
std::optional<fs::path> FindHolder(const fs::path& file, const fs::path& name)
{
	for (const fs::path& start : {MakeAbsolute(file), Identify(MakeAbsolute(file))})
		for (fs::path folder = start.parent_path();; folder = folder.parent_path())
		{
			if (Exists((folder / name).lexically_normal()))
				return folder;
			if (!folder.has_relative_path() || CountStepsUp(name) > 0)
				break;
		}
	return std::nullopt;
}

fs::path Resolve(const fs::path& file, const fs::path& name)
{
	// A missing file is expected in the first place that has the most of the folders on its way.
	for (fs::path part = name; part.has_relative_path(); part = part.parent_path())
	{
		if (const std::optional<fs::path> holder = FindHolder(file, part))
			return (*holder / name).lexically_normal();
		if (const fs::path found = Files::FindAsset(part); CountStepsUp(name) == 0 && Exists(found))
			return part == name ? MakeAbsolute(found)
			                    : (MakeAbsolute(found) / name.lexically_relative(part)).lexically_normal();
	}
	return (MakeAbsolute(file).parent_path() / name).lexically_normal();
}

/// Whether `tail` is the asset's path from a project's root, and will still lead there from `file` in a later run.
bool IsProjectPath(const fs::path& file, const fs::path& tail, const fs::path& asset)
{
	const auto holdsIt = [&](const fs::path& root) { return AreOneFile(root / tail, asset); };
	if (std::ranges::any_of(Files::GetProgramFolders(), holdsIt))
		return AreOneFile(Resolve(file, tail), asset);
	KnownPaths& known = KnownPaths::Get();
	const std::lock_guard lock(known.Mutex);
	const std::optional<fs::path> holder =
	    std::ranges::any_of(known.Folders, holdsIt) ? FindHolder(file, tail) : std::nullopt;
	return holder && holdsIt(*holder);
}

}

fs::path MakeAbsolute(const fs::path& path)
{
	std::error_code ignored;
	const fs::path whole = fs::absolute(path, ignored), tidy = whole.lexically_normal();
	// A step up from a link leads to the folder above its target.
	return Exists(whole) && !AreOneFile(whole, tidy) ? Identify(whole) : tidy;
}

fs::path Locate(const fs::path& path)
{
	const fs::path found = Files::FindAsset(path);
	if (found.is_relative() && CountStepsUp(found) == 0 && Exists(found))
	{
		KnownPaths& known = KnownPaths::Get();
		const std::lock_guard lock(known.Mutex);
		std::error_code ignored;
		known.Folders.insert(fs::current_path(ignored));
	}
	return MakeAbsolute(found);
}

fs::path Identify(const fs::path& fullPath)
{
	std::error_code error;
	const fs::path real = fs::weakly_canonical(fullPath, error);
	return error ? fullPath : real; // A folder that cannot be read must not lose the path.
}

fs::path FindNamedIn(const fs::path& file, const fs::path& name)
{
	fs::path found = Resolve(file, name);
	KnownPaths& known = KnownPaths::Get();
	const std::lock_guard lock(known.Mutex);
	if (name.is_relative() && CountStepsUp(name) == 0)
		known.Names[found] = name;
	return found;
}

fs::path NameIn(const fs::path& file, const fs::path& fullPath)
{
	{
		KnownPaths& known = KnownPaths::Get();
		const std::lock_guard lock(known.Mutex);
		if (const auto name = known.Names.find(fullPath);
		    name != known.Names.end() && AreOneFile(Resolve(file, name->second), fullPath))
			return name->second;
	}
	fs::path tail;
	for (fs::path rest = fullPath; rest.has_relative_path(); rest = rest.parent_path())
	{
		tail = tail.empty() ? rest.filename() : rest.filename() / tail;
		if (IsProjectPath(file, tail, fullPath))
			return tail;
	}
	// The path that climbs least is the likeliest to hold when the project is moved.
	const fs::path asGiven = fullPath.lexically_proximate(MakeAbsolute(file).parent_path()),
	               throughLinks = Identify(fullPath).lexically_proximate(Identify(MakeAbsolute(file)).parent_path());
	return CountStepsUp(throughLinks) < CountStepsUp(asGiven) && AreOneFile(Resolve(file, throughLinks), fullPath)
	           ? throughLinks
	           : asGiven;
}

}
