#pragma once

#include "Engine/Editor/SceneHistory.h"

#include <filesystem>

namespace Engine::UI {

/// The file that a scene's edits are meant for.
struct SceneOrigin
{
	/// Absolute. Empty if there is none yet.
	std::filesystem::path Path;
	/// Of its text, as it was read or last written.
	uint64_t Fingerprint = 0;
};

/// Keeps a copy of a scene while it has unsaved edits, and offers the copies that earlier runs and loads left.
///
/// Each copy is a folder that its editor keeps locked. The system drops a lock however its process ends, so a folder
/// that can be locked has no owner.
class SceneRecovery : Pinned
{
public:
	/// `origin` follows the scene's own. With an empty `folder` it writes nothing.
	SceneRecovery(Scene& scene, SceneHistory& history, SceneOrigin& origin, std::filesystem::path folder);
	/// Brings the copy up to date, since an error may be what ends the app.
	~SceneRecovery();

	/// Call once a frame.
	void Update();
	/// Asks about the next copy that an earlier run left. Throws Error if the user wants it and it cannot be loaded.
	void ShowOffer();
	/// Whether the user has given up the edits so far. Their copy still lasts for as long as they do.
	void SetGivenUp(bool givenUp) { m_GivenUpVersion = givenUp ? std::optional(m_History.GetVersion()) : std::nullopt; }

	/// The files whose unsaved edits were put aside when the app loaded another scene, from the oldest on.
	std::vector<std::filesystem::path> ListSetAside() const;
	/// Loads the last of those, or throws Error.
	void ReopenSetAside();
	void DiscardSetAside();

private:
	struct Copy
	{
		std::filesystem::path Folder;
		/// Null where the disk has no copy.
		Ref<void> Lock;
		SceneOrigin Origin;
		/// For one that is set aside: its text, and the path that this names assets from.
		std::string Text;
		std::filesystem::path TextPath;

		void Remove();
	};

	bool HasEditsToKeep() const { return m_History.HasUnsavedEdits() && m_GivenUpVersion != m_History.GetVersion(); }
	void FindCopies();
	void Refresh();
	void Forget();
	void SetAside();
	void Recover(Copy& copy);

	Scene& m_Scene;
	SceneHistory& m_History;
	SceneOrigin& m_Origin;
	std::filesystem::path m_Folder;
	Copy m_Own;
	/// The newest is last.
	std::vector<Copy> m_Offers, m_SetAside;
	/// The history's version that needs no new copy.
	uint64_t m_SettledVersion;
	std::optional<uint64_t> m_GivenUpVersion;
	double m_NextCopyTime = 0.0;
	bool m_Warned = false;
	Ref<void> m_Connection;
};

}
