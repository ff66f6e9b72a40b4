#pragma once

#include <filesystem>

/// Shared assets, and the paths that lead to them.
namespace Engine::Assets {

/// Tidy, and with its links kept unless tidying would lead elsewhere.
std::filesystem::path MakeAbsolute(const std::filesystem::path& path);
/// The absolute path of what Files::FindAsset finds now. Links are not followed.
std::filesystem::path Locate(const std::filesystem::path& path);
/// The same file has the same result, by whichever path or link it is reached.
std::filesystem::path Identify(const std::filesystem::path& fullPath);

/// Where a path that a file holds leads. The first to have it wins: that file's folder, each folder above it, and the
/// places that Files::FindAsset tries. So a project may be moved or installed, and its files moved within it.
std::filesystem::path FindNamedIn(const std::filesystem::path& file, const std::filesystem::path& name);
/// The path by which `file` should name an asset: from the project's root, or else from its own folder.
std::filesystem::path NameIn(const std::filesystem::path& file, const std::filesystem::path& fullPath);

}
