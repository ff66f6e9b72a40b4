#pragma once

#include "Engine/Scene/SceneHistory.h"

#include <filesystem>

namespace Engine::UI {

/// Keeps a copy of a scene while it has unsaved edits, and offers the copies that earlier runs left.
///
/// Each copy is a folder that its editor keeps locked. The system drops a lock however its process ends, so a folder
/// that can be locked has no owner.
class SceneRecovery : Pinned
{
public:
	/// `file` follows the scene's own path. With an empty `folder` it does nothing.
	SceneRecovery(Scene& scene, SceneHistory& history, std::filesystem::path& file, std::filesystem::path folder);
	/// Brings the copy up to date, since an error may be what ends the app.
	~SceneRecovery();

	/// Call once a frame.
	void Update();
	/// Asks about the next copy that was left. Throws Error if the user wants it and it cannot be loaded.
	void ShowOffer();
	/// The user has given up the edits so far.
	void Forget();

private:
	struct Copy
	{
		std::filesystem::path Folder;
		/// Null where there is no copy.
		Ref<void> Lock;
		/// The scene's own path.
		std::filesystem::path File;

		void Remove();
	};

	void FindCopies();
	void Refresh();

	Scene& m_Scene;
	SceneHistory& m_History;
	std::filesystem::path& m_File;
	std::filesystem::path m_Folder;
	Copy m_Own;
	/// The newest is last.
	std::vector<Copy> m_Offers;
	/// The history's version that needs no new copy.
	uint64_t m_SettledVersion;
	double m_NextCopyTime = 0.0;
	bool m_Warned = false;
};

}
