#include "Engine/Assets/AssetPaths.h"

#include "Engine/Core/Files.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

namespace Engine::Assets {

namespace fs = std::filesystem;

namespace {

/// The working directories in which the app has found a file by a relative path. Each is the root of a project.
struct WorkingRoots
{
	static WorkingRoots& Get()
	{
		static auto* const roots = new WorkingRoots; // Never destroyed: users save scenes from statics.
		return *roots;
	}

	std::mutex Mutex;
	std::set<fs::path> Folders;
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

fs::path MakeAbsolute(const fs::path& path)
{
	std::error_code ignored;
	const fs::path whole = fs::absolute(path, ignored), tidy = whole.lexically_normal();
	// A step up from a link leads to the folder above its target.
	return Exists(whole) && !AreOneFile(whole, tidy) ? Identify(whole) : tidy;
}

std::optional<fs::path> FindAtOrAbove(const fs::path& file, const fs::path& name)
{
	for (const fs::path& start : {MakeAbsolute(file), Identify(MakeAbsolute(file))})
		for (fs::path folder = start.parent_path();; folder = folder.parent_path())
		{
			if (fs::path found = (folder / name).lexically_normal(); Exists(found))
				return found;
			if (!folder.has_relative_path() || CountStepsUp(name) > 0)
				break;
		}
	return std::nullopt;
}

/// Whether `tail` is the asset's path from a project's root, and will still lead there from `file` in a later run.
bool IsProjectPath(const fs::path& file, const fs::path& tail, const fs::path& asset)
{
	const auto holdsIt = [&](const fs::path& root) { return AreOneFile(root / tail, asset); };
	if (std::ranges::any_of(Files::GetProgramFolders(), holdsIt))
		return AreOneFile(FindNamedIn(file, tail), asset);
	WorkingRoots& roots = WorkingRoots::Get();
	const std::lock_guard lock(roots.Mutex);
	return std::ranges::any_of(roots.Folders, holdsIt) && AreOneFile(FindAtOrAbove(file, tail).value_or(""), asset);
}

}

fs::path Locate(const fs::path& path)
{
	const fs::path found = Files::FindAsset(path);
	if (found.is_relative() && CountStepsUp(found) == 0 && Exists(found))
	{
		WorkingRoots& roots = WorkingRoots::Get();
		const std::lock_guard lock(roots.Mutex);
		std::error_code ignored;
		roots.Folders.insert(fs::current_path(ignored));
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
	if (const std::optional<fs::path> found = FindAtOrAbove(file, name))
		return *found;
	if (const fs::path found = Files::FindAsset(name); CountStepsUp(name) == 0 && Exists(found))
		return MakeAbsolute(found);
	return (MakeAbsolute(file).parent_path() / name).lexically_normal();
}

fs::path NameIn(const fs::path& file, const fs::path& fullPath)
{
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
	return CountStepsUp(throughLinks) < CountStepsUp(asGiven) && AreOneFile(FindNamedIn(file, throughLinks), fullPath)
	           ? throughLinks
	           : asGiven;
}

}
