#pragma once

#include "Engine/World/Scene.h"

namespace Engine {

/// Scenes as text, for an editor that keeps copies. `path` is where the text lies or will lie: assets are named from
/// it.
class SceneFile
{
public:
	static constexpr size_t MostBytes = size_t(512) << 20, MostEntities = 1'000'000;

	/// What to do about a value that a file cannot hold, such as a mesh with no name.
	enum class Unsavable : uint8_t
	{
		Refuse,
		LeaveOut
	};

	static std::string ToText(Scene& scene, const std::filesystem::path& path, Unsavable unsavable);
	/// As Scene::Load. Messages call the file `shownAs`.
	static void FromText(Scene& scene, std::string_view text, const std::filesystem::path& path,
	                     const std::string& shownAs);
	/// As Scene::Save, and returns the fingerprint of what it wrote.
	static uint64_t Save(Scene& scene, const std::filesystem::path& path);

	/// A number that tells one text from another.
	static uint64_t TakeFingerprint(std::string_view text) { return std::hash<std::string_view>()(text); }
	/// Of the text that a scene was loaded from.
	static uint64_t GetFingerprint(const Scene& scene) { return scene.m_Fingerprint; }

private:
	static void WarnOfUnregistered(Scene& scene);
};

}
