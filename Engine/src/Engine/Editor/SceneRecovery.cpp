#include "Engine/Editor/SceneRecovery.h"

#include "Engine/Core/Files.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/System/System.h"
#include "Engine/Core/Time/Timer.h"
#include "Engine/UI/Widgets.h"
#include "Engine/World/SceneFile.h"

#include <imgui.h>

namespace Engine::UI {

namespace fs = std::filesystem;

static constexpr const char *CopySceneName = "scene.json", *CopyOriginName = "origin", *CopyLockName = "lock",
                            *CopyFingerprintName = "fingerprint";

void SceneRecovery::Copy::Remove()
{
	if (!Lock)
		return;
	std::error_code ignored;
	fs::remove(Folder / CopySceneName, ignored); // First, so that nobody finds it unlocked.
	Lock.reset();
	fs::remove_all(Folder, ignored);
}

SceneRecovery::SceneRecovery(Scene& scene, SceneHistory& history, SceneOrigin& origin, fs::path folder)
    : m_Scene(scene), m_History(history), m_Origin(origin), m_Folder(std::move(folder)),
      m_SettledVersion(history.GetVersion()), m_Connection(scene.BeforeLoad.Connect([this] { SetAside(); }))
{
	std::error_code ignored;
	if (m_Folder.empty())
		return;
	m_Folder = fs::absolute(m_Folder, ignored);
	FindCopies();
}

SceneRecovery::~SceneRecovery()
{
	if (HasEditsToKeep())
		Refresh();
	else
		Forget();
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
			copy.Origin.Path = std::u8string(origin.begin(), origin.end());
			if (fs::exists(folder / CopyFingerprintName, error)) // Without one, a save asks first.
				copy.Origin.Fingerprint =
				    std::strtoull(Files::Read(folder / CopyFingerprintName, longestPath).c_str(), nullptr, 10);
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
		const std::u8string origin = m_Origin.Path.u8string();
		Files::Write(m_Own.Folder / CopyOriginName, std::string(origin.begin(), origin.end()));
		Files::Write(m_Own.Folder / CopyFingerprintName, std::to_string(m_Origin.Fingerprint), false);
		const fs::path path = m_Own.Folder / CopySceneName;
		Files::Write(path, SceneFile::ToText(m_History.GetAuthored(), path, SceneFile::Unsavable::LeaveOut));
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

void SceneRecovery::SetAside()
{
	if (!HasEditsToKeep())
	{
		Forget();
		return;
	}
	const fs::path path = m_Origin.Path.empty() ? fs::absolute(CopySceneName) : m_Origin.Path;
	std::string text = SceneFile::ToText(m_History.GetAuthored(), path, SceneFile::Unsavable::LeaveOut);
	Refresh();
	m_SetAside.push_back({m_Own.Folder, std::move(m_Own.Lock), m_Origin, std::move(text), path});
}

std::vector<fs::path> SceneRecovery::ListSetAside() const
{
	std::vector<fs::path> paths(m_SetAside.size());
	std::ranges::transform(m_SetAside, paths.begin(), [](const Copy& copy) { return copy.Origin.Path; });
	return paths;
}

void SceneRecovery::ReopenSetAside()
{
	Copy copy = m_SetAside.back();
	Recover(copy);
	m_SetAside.pop_back();
}

void SceneRecovery::DiscardSetAside()
{
	m_SetAside.back().Remove();
	m_SetAside.pop_back();
}

void SceneRecovery::Recover(Copy& copy)
{
	if (copy.Text.empty())
		m_Scene.Load(copy.Folder / CopySceneName);
	else
		SceneFile::FromText(m_Scene, copy.Text, copy.TextPath, copy.TextPath.string());
	m_History.MarkUnsaved();
	m_Origin = copy.Origin;
	m_Own = {copy.Folder, std::move(copy.Lock)};
	if (m_Own.Lock)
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
	const fs::path& file = m_Offers.back().Origin.Path;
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
	Recover(copy);
	m_Offers.clear(); // The others wait for the next start.
}

}
