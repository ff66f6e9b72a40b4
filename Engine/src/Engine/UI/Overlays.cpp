#include "Engine/UI/Overlays.h"

#include "Engine/Assets/AssetWatch.h"
#include "Engine/Core/Log.h"
#include "Engine/Renderer/Renderer.h"
#include "Engine/UI/Theme.h"
#include "Engine/UI/Widgets.h"

namespace Engine::UI {

static constexpr float OverlayMargin = 12.0f;
static constexpr ImGuiWindowFlags OverlayFlags = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                                                 ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing;

void ShowAssetErrors()
{
	constexpr int mostShown = 4;
	std::string text;
	int count = 0;
	AssetWatch::ForEachError([&](const std::string& error) {
		if (count++ < mostShown)
			text.append(text.empty() ? "" : "\n").append(error);
	});
	if (count == 0)
		return;

	const ImVec2 display = ImGui::GetIO().DisplaySize;
	ImGui::SetNextWindowPos({display.x - OverlayMargin, display.y - OverlayMargin}, ImGuiCond_Always, {1.0f, 1.0f});
	ImGui::SetNextWindowSize({std::min(display.x - 2.0f * OverlayMargin, 680.0f), 0.0f});
	ImGui::PushStyleColor(ImGuiCol_Border, ErrorColor);
	ImGui::Begin("Asset errors", nullptr, OverlayFlags | ImGuiWindowFlags_Tooltip);
	ImGui::PushStyleColor(ImGuiCol_Text, ErrorColor);
	ImGui::TextWrapped("%s", text.c_str());
	ImGui::PopStyleColor();
	if (count > mostShown)
		Hint(fmt::format("The log has {} more.", count - mostShown));
	Hint("Fix the file and save it: it loads again at once.");
	ImGui::End();
	ImGui::PopStyleColor();
}

void StatsOverlay::AddFrame(float milliseconds)
{
	m_Frames[size_t(m_Next)] = milliseconds;
	m_Next = (m_Next + 1) % int(m_Frames.size());
	m_Average =
	    m_Average == 0.0f ? milliseconds : glm::mix(m_Average, milliseconds, std::min(milliseconds / 250.0f, 1.0f));
}

void StatsOverlay::Show() const
{
	constexpr float width = 250.0f;
	const RenderStats& stats = Renderer::GetStats();
	ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - OverlayMargin, OverlayMargin}, ImGuiCond_Always,
	                        {1.0f, 0.0f});
	ImGui::SetNextWindowSize({width, 0.0f});
	ImGui::Begin("Statistics", nullptr, OverlayFlags);
	Value("Frame", fmt::format("{:.2f} ms ({:.0f} fps)", m_Average, m_Average > 0.0f ? 1000.0f / m_Average : 0.0f));
	ImGui::PlotLines("##Frames", m_Frames.data(), int(m_Frames.size()), m_Next, nullptr, 0.0f,
	                 std::max(2.0f * m_Average, 1.0f), {ImGui::GetContentRegionAvail().x, 48.0f});
	Value("CPU", fmt::format("{:.2f} ms", stats.CpuMilliseconds));
	Value("GPU", fmt::format("{:.2f} ms", stats.GpuMilliseconds));
	Value("Submits", fmt::to_string(stats.Submits));
	Value("Culled", fmt::to_string(stats.Culled));
	Value("Draw calls", fmt::to_string(stats.DrawCalls));

	constexpr std::array reasons = {"another shader",      "another kind of mesh", "another kind of texture",
	                                "other state",         "a shared uniform",     "not mergeable",
	                                "new pixels or target"};
	static_assert(reasons.size() == size_t(BatchBreak::Count));
	if (stats.DrawCalls > 1)
	{
		ImGui::Separator();
		Hint("Why batches broke");
	}
	for (size_t i = 0; i < reasons.size(); i++)
		if (stats.Breaks[i] > 0)
			ImGui::Text("%u × %s", stats.Breaks[i], reasons[i]);
	ImGui::End();
}

}
