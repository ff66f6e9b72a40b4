#pragma once

#include <array>

namespace Engine::UI {

/// Lists the assets that failed to load, for as long as they stay broken.
void ShowAssetErrors();

/// A plot of frame times, with the renderer's counts and why its batches broke.
class StatsOverlay
{
public:
	void AddFrame(float milliseconds);
	void Show() const;

	/// Over the last half second or so.
	float GetAverageMilliseconds() const { return m_Average; }

private:
	std::array<float, 180> m_Frames{};
	int m_Next = 0;
	float m_Average = 0.0f;
};

}
