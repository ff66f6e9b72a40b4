#include "Engine/Editor/SceneDocument.h"

#include "Engine/Assets/AssetPaths.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/Log.h"
#include "Engine/UI/Widgets.h"
#include "Engine/World/Prefab.h"
#include "Engine/World/SceneFile.h"

#include <set>

namespace Engine::UI {

namespace fs = std::filesystem;

SceneDocument::SceneDocument(Scene& scene, SceneHistory& history, fs::path recoveryFolder)
    : m_Scene(scene), m_History(history), m_Recovery(scene, history, m_Origin, std::move(recoveryFolder)),
      m_Connection(scene.AfterLoad.Connect([this] { FollowLoad(); }))
{
	FollowLoad();
}

void SceneDocument::FollowLoad()
{
	m_Origin = {m_Scene.GetPath(), SceneFile::GetFingerprint(m_Scene)};
	// A question about saving was about the scene that has gone.
	if (m_Question == Question::SavePath || m_Question == Question::Overwrite ||
	    m_Question == Question::ChangedOnDisk || m_Question == Question::Unsaved)
	{
		m_Question = Question::None;
		m_AfterSaving = nullptr;
	}
}

void SceneDocument::Ask(Question question)
{
	m_Question = question;
	m_FocusPath = true;
	m_TypedPath = (m_Origin.Path.empty() ? Assets::MakeAbsolute("scene.json") : m_Origin.Path).string();
}

void SceneDocument::ShowMessage(std::string text)
{
	m_Message = std::move(text);
	m_Question = Question::Message;
}

bool SceneDocument::Try(const std::function<void()>& action)
{
	m_Question = Question::None;
	try
	{
		action();
		return true;
	}
	catch (const Error& error)
	{
		m_Recovery.SetGivenUp(false); // The edits are still there.
		ENGINE_ERROR(error.what());
		ShowMessage(error.what());
		return false;
	}
}

void SceneDocument::WhenSafeToDiscard(std::function<void()> proceed)
{
	if (!m_History.HasUnsavedEdits())
	{
		proceed();
		return;
	}
	m_AfterSaving = std::move(proceed);
	m_Question = Question::Unsaved;
}

void SceneDocument::Open(const fs::path& path)
{
	if (Model::IsModelFile(path))
	{
		m_ModelsToLoad.push_back(path);
		if (m_Question == Question::OpenPath)
			m_Question = Question::None;
		return;
	}
	// A path that the user gave says nothing about where the project's root is, as a relative one in the app's code
	// does.
	const fs::path found = Files::FindAsset(path);
	std::error_code ignored;
	WhenSafeToDiscard([this, file = fs::exists(found, ignored) ? fs::absolute(found, ignored) : path] {
		m_Opened |= Try([&] { m_Scene.Load(file); });
	});
}

void SceneDocument::AddPrefab(const fs::path& path)
{
	Try([&] {
		const Ref<Prefab> prefab = Prefab::Create(Assets::Locate(path));
		prefab->LoadOrThrow();
		if (!m_Origin.Path.empty() && prefab->Includes(Assets::Identify(m_Origin.Path)))
			throw Error("{} cannot be added: this scene would then contain itself.", path.string());
		m_History.NoteCreated(m_AddedPrefab = m_Scene.Instantiate(prefab));
	});
}

Entity SceneDocument::AddLoadedModel(bool wait)
{
	if (!m_Load && !m_ModelsToLoad.empty())
	{
		m_Load = CreateScope<ModelLoad>(Assets::Locate(m_ModelsToLoad.front()));
		m_ModelsToLoad.pop_front();
	}
	try
	{
		const Ref<Model> model = !m_Load ? nullptr : wait ? m_Load->Wait() : m_Load->Poll();
		if (!model)
			return {};
		const Entity root = m_Scene.AddModel(*model);
		m_Load.reset();
		const bool onlyLooking = m_Origin.Path.empty() && !m_History.HasUnsavedEdits(); // Then closing loses nothing.
		m_History.NoteCreated(root);
		if (onlyLooking)
			m_History.MarkSaved();
		return root;
	}
	catch (const Error& error)
	{
		if (!m_Load->IsCancelled())
		{
			ENGINE_ERROR(error.what());
			ShowMessage(error.what());
		}
		m_Load.reset();
		return {};
	}
}

void SceneDocument::ShowProgress()
{
	const ImVec2 display = ImGui::GetIO().DisplaySize;
	ImGui::SetNextWindowPos({display.x / 2.0f, display.y - 24.0f}, ImGuiCond_Always, {0.5f, 1.0f});
	ImGui::SetNextWindowSize({std::min(display.x, 360.0f), 0.0f});
	ImGui::Begin("Loading", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoFocusOnAppearing);
	ImGui::TextWrapped("%s %s", m_Load->IsCancelled() ? "Cancelling" : "Loading",
	                   m_Load->GetPath().filename().string().c_str());
	ImGui::ProgressBar(m_Load->GetProgress(), {-76.0f, 0.0f}, "");
	ImGui::SameLine();
	if (ImGui::Button("Cancel", {-FLT_MIN, 0.0f}))
	{
		m_Load->Cancel();
		m_ModelsToLoad.clear();
	}
	ImGui::End();
}

bool SceneDocument::HasChangedOnDisk() const
{
	std::error_code ignored;
	try
	{
		return fs::is_regular_file(m_Origin.Path, ignored) &&
		       SceneFile::TakeFingerprint(Files::Read(m_Origin.Path, SceneFile::MostBytes)) != m_Origin.Fingerprint;
	}
	catch (const Error&)
	{
		return true; // It could be read before.
	}
}

void SceneDocument::Save()
{
	if (m_Origin.Path.empty())
		AskToSaveAs();
	else if (HasChangedOnDisk())
		m_Question = Question::ChangedOnDisk;
	else
		SaveTo(m_Origin.Path);
}

void SceneDocument::SaveTo(const fs::path& path)
{
	const std::function<void()> next = std::exchange(m_AfterSaving, nullptr);
	const auto save = [&] {
		const auto written = SceneFile::Save(m_History.GetAuthored(), path);
		m_Origin = {Assets::MakeAbsolute(path), written}; // Only a file that exists shows where a link leads.
	};
	if (!Try(save))
		return;
	m_History.MarkSaved();
	if (next)
		next();
}

void SceneDocument::ShowFolder()
{
	constexpr size_t mostEntries = 500;
	const fs::path folder = Assets::MakeAbsolute(m_TypedPath).parent_path();
	std::set<std::pair<bool, std::string>> entries = {{false, ".."}};
	std::error_code error;
	for (auto entry = fs::directory_iterator(folder, error);
	     !error && entry != fs::directory_iterator() && entries.size() < mostEntries; entry.increment(error))
	{
		std::error_code ignored;
		const bool isFile = !entry->is_directory(ignored);
		if (const std::string name = entry->path().filename().string();
		    !name.starts_with('.') &&
		    (!isFile || name.ends_with(".json") || (m_Question == Question::OpenPath && Model::IsModelFile(name))))
			entries.emplace(isFile, name);
	}
	ImGui::BeginChild("Folder", {0.0f, 170.0f}, true);
	for (const auto& [isFile, name] : entries)
		if (SelectableText(name, isFile ? name : name + "/", isFile && fs::path(m_TypedPath).filename() == name))
			m_TypedPath =
			    (isFile ? folder / name : folder / name / fs::path(m_TypedPath).filename()).lexically_normal().string();
	ImGui::EndChild();
}

void SceneDocument::ShowPathQuestion()
{
	const bool saving = m_Question == Question::SavePath;
	const bool adding = m_Question == Question::PrefabPath;
	ImGui::TextUnformatted(saving   ? "Save the scene as"
	                       : adding ? "Add a saved scene as a prefab"
	                                : "Open a scene, or add a model");
	ImGui::SetNextItemWidth(-FLT_MIN);
	if (std::exchange(m_FocusPath, false))
		ImGui::SetKeyboardFocusHere();
	InputText("##Path", m_TypedPath);
	const bool confirmed = ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter));
	ShowFolder();
	if (!ImGui::Button(saving ? "Save" : adding ? "Add" : "Open") && !confirmed)
		return;

	std::error_code ignored;
	if (adding)
		AddPrefab(m_TypedPath);
	else if (!saving)
		Open(m_TypedPath);
	else if (Assets::MakeAbsolute(m_TypedPath) == m_Origin.Path)
		Save();
	else if (fs::exists(m_TypedPath, ignored))
		m_Question = Question::Overwrite;
	else
		SaveTo(m_TypedPath);
}

void SceneDocument::ShowQuestion()
{
	const Question shown = m_Question;
	if (shown == Question::OpenPath || shown == Question::SavePath || shown == Question::PrefabPath)
		ShowPathQuestion();
	else if (shown == Question::Overwrite)
	{
		ImGui::TextWrapped("%s already exists.", m_TypedPath.c_str());
		if (ImGui::Button("Replace"))
			SaveTo(m_TypedPath);
	}
	else if (shown == Question::ChangedOnDisk)
	{
		ImGui::TextWrapped(
		    "%s has been changed by something else since it was opened. Replacing it loses those changes.",
		    m_Origin.Path.string().c_str());
		if (ImGui::Button("Save as…"))
			AskToSaveAs();
		ImGui::SameLine();
		if (ImGui::Button("Replace"))
			SaveTo(m_Origin.Path);
	}
	else if (shown == Question::Unsaved)
	{
		ImGui::TextUnformatted("The scene has edits that are not saved.");
		if (ImGui::Button("Save"))
			Save();
		ImGui::SameLine();
		if (ImGui::Button("Discard") && m_AfterSaving)
		{
			m_Question = Question::None;
			m_Recovery.SetGivenUp(true);
			std::exchange(m_AfterSaving, nullptr)();
		}
	}
	else
		ImGui::TextWrapped("%s", m_Message.c_str());

	if (shown != Question::Message)
		ImGui::SameLine();
	if (ImGui::Button(shown == Question::Message ? "OK" : "Cancel") ||
	    ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)))
	{
		m_Question = Question::None;
		m_AfterSaving = nullptr;
	}
}

void SceneDocument::ShowSetAside()
{
	const std::vector<fs::path> files = m_Recovery.ListSetAside();
	if (files.empty())
		return;
	const ImVec2 display = ImGui::GetIO().DisplaySize;
	ImGui::SetNextWindowPos({display.x / 2.0f, display.y - 24.0f}, ImGuiCond_Always, {0.5f, 1.0f});
	ImGui::SetNextWindowSize({std::min(display.x, 420.0f), 0.0f});
	ImGui::Begin("Set aside", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoFocusOnAppearing);
	ImGui::TextWrapped("The app loaded a scene while %s had unsaved edits. They have been kept.",
	                   files.back().empty() ? "the one before" : files.back().filename().string().c_str());
	if (ImGui::Button("Go back to them"))
		WhenSafeToDiscard([this] { m_Opened |= Try([&] { m_Recovery.ReopenSetAside(); }); });
	ImGui::SameLine();
	if (ImGui::Button("Discard"))
		m_Recovery.DiscardSetAside();
	ImGui::End();
}

void SceneDocument::ShowDialogs()
{
	ShowSetAside();
	if (m_Load)
		ShowProgress();
	m_Recovery.Update();
	const char* const id = "Scene file";
	if (m_Question == Question::None && !ImGui::IsPopupOpen(id))
		Try([&] { m_Recovery.ShowOffer(); });
	if (m_Question != Question::None && !ImGui::IsPopupOpen(id))
		ImGui::OpenPopup(id);
	if (!BeginDialog(id))
		return;
	if (m_Question != Question::None)
		ShowQuestion();
	if (m_Question == Question::None)
		ImGui::CloseCurrentPopup();
	ImGui::EndPopup();
}

}
