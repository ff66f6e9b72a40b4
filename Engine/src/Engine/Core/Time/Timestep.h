#pragma once

namespace Engine {

/// The time that one update covers. Converts to seconds.
class Timestep
{
public:
	constexpr Timestep(float seconds = 0.0f) : m_Seconds(seconds) {}

	constexpr operator float() const { return m_Seconds; }

	constexpr float GetSeconds() const { return m_Seconds; }

	constexpr float GetMilliseconds() const { return m_Seconds * 1000.0f; }

private:
	float m_Seconds;
};

/// Lets fmt print a Timestep as its seconds.
constexpr float format_as(Timestep step)
{
	return step;
}

}
