#include "Engine/UI/SceneDocument.h"

#include "Engine/Core/Files.h"
#include "Engine/Core/Log.h"
#include "Engine/UI/Widgets.h"

#include <set>

namespace Engine::UI {

namespace fs = std::filesystem;

static fs::path MakeAbsolute(const fs::path& path)
{
	std::error_code ignored;
	return fs::absolute(path, ignored).lexically_normal();
}

void SceneDocument::Ask(Question question)
{
	m_Question = question;
	m_FocusPath = true;
	m_TypedPath = (m_Path.empty() ? MakeAbsolute("scene.json") : m_Path).string();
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
	WhenSafeToDiscard([this, path] {
		if (!Try([&] { m_Scene.Load(path); }))
			return;
		m_Path = MakeAbsolute(Files::FindAsset(path));
		m_Opened = true;
		m_History.Clear();
	});
}

Entity SceneDocument::AddLoadedModel(bool wait)
{
	if (!m_Load && !m_ModelsToLoad.empty())
	{
		m_Load = CreateScope<ModelLoad>(m_ModelsToLoad.front());
		m_ModelsToLoad.pop_front();
	}
	try
	{
		const Ref<Model> model = !m_Load ? nullptr : wait ? m_Load->Wait() : m_Load->Poll();
		if (!model)
			return {};
		const Entity root = m_Scene.AddModel(*model);
		m_Load.reset();
		const bool onlyLooking = m_Path.empty() && !m_History.HasUnsavedEdits(); // Then closing loses nothing.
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

void SceneDocument::Save()
{
	if (m_Path.empty())
		AskToSaveAs();
	else
		SaveTo(m_Path);
}

void SceneDocument::SaveTo(const fs::path& path)
{
	const std::function<void()> next = std::exchange(m_AfterSaving, nullptr);
	if (!Try([&] { m_Scene.Save(path); }))
		return;
	m_Path = MakeAbsolute(path);
	m_History.MarkSaved();
	if (next)
		next();
}

void SceneDocument::ShowFolder()
{
	constexpr size_t mostEntries = 500;
	const fs::path folder = MakeAbsolute(m_TypedPath).parent_path();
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
	ImGui::TextUnformatted(saving ? "Save the scene as" : "Open a scene, or add a model");
	ImGui::SetNextItemWidth(-FLT_MIN);
	if (std::exchange(m_FocusPath, false))
		ImGui::SetKeyboardFocusHere();
	InputText("##Path", m_TypedPath);
	const bool confirmed = ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter));
	ShowFolder();
	if (!ImGui::Button(saving ? "Save" : "Open") && !confirmed)
		return;

	std::error_code ignored;
	if (!saving)
		Open(m_TypedPath);
	else if (fs::exists(m_TypedPath, ignored) && MakeAbsolute(m_TypedPath) != m_Path)
		m_Question = Question::Overwrite;
	else
		SaveTo(m_TypedPath);
}

void SceneDocument::ShowQuestion()
{
	const Question shown = m_Question;
	if (shown == Question::OpenPath || shown == Question::SavePath)
		ShowPathQuestion();
	else if (shown == Question::Overwrite)
	{
		ImGui::TextWrapped("%s already exists.", m_TypedPath.c_str());
		if (ImGui::Button("Replace"))
			SaveTo(m_TypedPath);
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
			m_Recovery.Forget();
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

void SceneDocument::ShowDialogs()
{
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
