#pragma once

#include "Engine/Editor/SceneRecovery.h"
#include "Engine/Models/Model.h"

namespace Engine::UI {

/// A scene's file, and the questions that keep edits from being lost.
class SceneDocument : Pinned
{
public:
	/// Unsaved edits are kept in `recoveryFolder`, if there is one, and offered at the next start.
	SceneDocument(Scene& scene, SceneHistory& history, std::filesystem::path recoveryFolder = {});

	/// Each asks what it needs to, and shows and logs a failure. A model is added to the scene, once it has loaded.
	void Open(const std::filesystem::path& path);
	/// Writes the authored scene.
	void Save();
	/// Asks for a scene file, and adds an instance of it.
	void AskForPrefab() { Ask(Question::PrefabPath); }
	void AskToOpen() { Ask(Question::OpenPath); }
	void AskToSaveAs() { Ask(Question::SavePath); }
	/// Runs `proceed` now if nothing is unsaved, or else once the user has saved or given up the edits.
	void WhenSafeToDiscard(std::function<void()> proceed);
	void ShowMessage(std::string text);

	/// The file that the scene was last loaded from, by the editor or by the app, or saved to by the editor.
	const std::filesystem::path& GetPath() const { return m_Origin.Path; }
	/// Call once a frame, outside drawing. Adds a model whose load has ended, as a step to undo, and returns its root.
	Entity AddLoadedModel(bool wait);
	/// The root of the instance that was added since the last call, if any.
	Entity TakeAddedPrefab() { return std::exchange(m_AddedPrefab, {}); }
	/// Whether a scene was opened since the last call.
	bool TakeOpened() { return std::exchange(m_Opened, false); }
	bool IsLoading() const { return m_Load || !m_ModelsToLoad.empty(); }
	/// Call once a frame.
	void ShowDialogs();

private:
	enum class Question : uint8_t
	{
		None,
		OpenPath,
		SavePath,
		PrefabPath,
		Overwrite,
		ChangedOnDisk,
		Unsaved,
		Message
	};

	void Ask(Question question);
	void SaveTo(const std::filesystem::path& path);
	bool HasChangedOnDisk() const;
	void FollowLoad();
	void AddPrefab(const std::filesystem::path& path);
	bool Try(const std::function<void()>& action);
	void ShowPathQuestion();
	void ShowFolder();
	void ShowQuestion();
	void ShowProgress();
	void ShowSetAside();

	Scene& m_Scene;
	SceneHistory& m_History;
	SceneOrigin m_Origin;
	Question m_Question = Question::None;
	bool m_FocusPath = false, m_Opened = false;
	std::string m_TypedPath, m_Message;
	std::function<void()> m_AfterSaving;
	std::deque<std::filesystem::path> m_ModelsToLoad;
	Scope<ModelLoad> m_Load;
	Entity m_AddedPrefab;
	SceneRecovery m_Recovery;
	Ref<void> m_Connection;
};

}
