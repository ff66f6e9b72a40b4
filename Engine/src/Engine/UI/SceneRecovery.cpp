#include "Engine/UI/SceneRecovery.h"

#include "Engine/Core/Files.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/System.h"
#include "Engine/Core/Timer.h"
#include "Engine/UI/Widgets.h"

#include <imgui.h>

namespace Engine::UI {

namespace fs = std::filesystem;

static constexpr const char *CopySceneName = "scene.json", *CopyOriginName = "origin", *CopyLockName = "lock";

void SceneRecovery::Copy::Remove()
{
	if (!Lock)
		return;
	std::error_code ignored;
	fs::remove(Folder / CopySceneName, ignored); // First, so that nobody finds it unlocked.
	Lock.reset();
	fs::remove_all(Folder, ignored);
}

SceneRecovery::SceneRecovery(Scene& scene, SceneHistory& history, fs::path& file, fs::path folder)
    : m_Scene(scene), m_History(history), m_File(file), m_Folder(std::move(folder)),
      m_SettledVersion(history.GetVersion())
{
	if (!m_Folder.empty())
		FindCopies();
}

SceneRecovery::~SceneRecovery()
{
	Refresh();
}

void SceneRecovery::FindCopies()
{
	std::multimap<fs::file_time_type, fs::path> folders;
	std::error_code error;
	for (auto entry = fs::directory_iterator(m_Folder, error); !error && entry != fs::directory_iterator();
	     entry.increment(error))
	{
		std::error_code missing;
		if (const auto time = fs::last_write_time(entry->path() / CopySceneName, missing); !missing)
			folders.emplace(time, entry->path());
	}
	for (const auto& [time, folder] : folders)
	{
		Copy copy{folder, System::TryLock(folder / CopyLockName)};
		if (!copy.Lock || !fs::exists(folder / CopySceneName, error))
			continue;
		try
		{
			constexpr size_t longestPath = 1 << 20;
			const std::string origin = Files::Read(folder / CopyOriginName, longestPath);
			copy.File = std::u8string(origin.begin(), origin.end());
		}
		catch (const Error& problem)
		{
			ENGINE_WARN("A recovered scene will have to be saved under a new name: {}", problem.what());
		}
		m_Offers.push_back(std::move(copy));
	}
}

void SceneRecovery::Refresh()
{
	if (!m_History.HasUnsavedEdits())
		Forget();
	if (m_Folder.empty() || m_SettledVersion == m_History.GetVersion())
		return;
	try
	{
		if (!m_Own.Lock)
		{
			const fs::path folder = m_Folder / fmt::format("{:016x}", uint64_t(UUID()));
			fs::create_directories(folder);
			m_Own = {folder, System::TryLock(folder / CopyLockName)};
		}
		const std::u8string origin = m_File.u8string();
		Files::Write(m_Own.Folder / CopyOriginName, std::string(origin.begin(), origin.end()));
		m_Scene.Save(m_Own.Folder / CopySceneName);
		m_SettledVersion = m_History.GetVersion();
		m_Warned = false;
	}
	catch (const std::exception& error)
	{
		if (!std::exchange(m_Warned, true))
			ENGINE_WARN("The unsaved edits would not survive a crash: {}", error.what());
	}
}

void SceneRecovery::Update()
{
	// A copy of a large scene takes a while, so it waits for the end of a drag, and takes at most 5% of the time.
	constexpr double leastSeconds = 2.0, timesItsCost = 20.0;
	const double start = Timer::Now();
	if (!m_History.HasUnsavedEdits())
		Forget();
	if (m_SettledVersion == m_History.GetVersion() || start < m_NextCopyTime || ImGui::IsAnyMouseDown())
		return;
	Refresh();
	m_NextCopyTime = Timer::Now() + std::max(leastSeconds, (Timer::Now() - start) * timesItsCost);
}

void SceneRecovery::Forget()
{
	m_Own.Remove();
	m_SettledVersion = m_History.GetVersion();
}

void SceneRecovery::ShowOffer()
{
	const char* const id = "Recovery";
	if (m_Offers.empty())
		return;
	if (!ImGui::IsPopupOpen(id) && m_History.HasUnsavedEdits())
		return; // Recovering would replace them.
	ImGui::OpenPopup(id);
	if (!BeginDialog(id))
		return;
	const fs::path& file = m_Offers.back().File;
	ImGui::TextWrapped("An earlier run ended with unsaved edits to %s.",
	                   file.empty() ? "a scene that has no file" : file.string().c_str());
	const bool recover = ImGui::Button("Recover");
	ImGui::SameLine();
	const bool discard = ImGui::Button("Discard");
	ImGui::SameLine();
	const bool answered = ImGui::Button("Later") || recover || discard;
	if (answered)
		ImGui::CloseCurrentPopup();
	ImGui::EndPopup();
	if (!answered)
		return;

	Copy copy = std::move(m_Offers.back());
	m_Offers.pop_back();
	if (discard)
		copy.Remove();
	if (!recover)
		return;
	m_Scene.Load(copy.Folder / CopySceneName);
	m_History.Clear();
	m_History.MarkUnsaved();
	Forget();
	m_File = copy.File;
	m_Own = std::move(copy);
	m_Offers.clear(); // The others wait for the next start.
}

}
