#pragma once

#include "Engine/Model/Model.h"
#include "Engine/UI/SceneRecovery.h"

namespace Engine::UI {

/// A scene's file, and the questions that keep edits from being lost.
class SceneDocument
{
public:
	/// Unsaved edits are kept in `recoveryFolder`, if there is one, and offered at the next start.
	SceneDocument(Scene& scene, SceneHistory& history, std::filesystem::path recoveryFolder = {})
	    : m_Scene(scene), m_History(history), m_Recovery(scene, history, m_Path, std::move(recoveryFolder))
	{
	}

	/// Each asks what it needs to, and shows and logs a failure. A model is added to the scene, once it has loaded.
	void Open(const std::filesystem::path& path);
	void Save();
	void AskToOpen() { Ask(Question::OpenPath); }
	void AskToSaveAs() { Ask(Question::SavePath); }
	/// Runs `proceed` now if nothing is unsaved, or else once the user has saved or given up the edits.
	void WhenSafeToDiscard(std::function<void()> proceed);
	void ShowMessage(std::string text);

	/// Empty until it has been opened or saved.
	const std::filesystem::path& GetPath() const { return m_Path; }
	/// Call once a frame, outside drawing. Adds a model whose load has ended, as a step to undo, and returns its root.
	Entity AddLoadedModel(bool wait);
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
		Overwrite,
		Unsaved,
		Message
	};

	void Ask(Question question);
	void SaveTo(const std::filesystem::path& path);
	bool Try(const std::function<void()>& action);
	void ShowPathQuestion();
	void ShowFolder();
	void ShowQuestion();
	void ShowProgress();

	Scene& m_Scene;
	SceneHistory& m_History;
	std::filesystem::path m_Path;
	Question m_Question = Question::None;
	bool m_FocusPath = false, m_Opened = false;
	std::string m_TypedPath, m_Message;
	std::function<void()> m_AfterSaving;
	std::deque<std::filesystem::path> m_ModelsToLoad;
	Scope<ModelLoad> m_Load;
	SceneRecovery m_Recovery;
};

}
