#pragma once

#include <optional>

namespace Engine {

/// Turns clock readings into frame steps and fixed steps.
class FrameClock
{
public:
	/// A stall longer than this, such as a breakpoint or a slow load, counts as this long.
	static constexpr double MaxStep = 0.1;

	/// With `forcedStep`, every frame takes exactly that long, whatever the clock says.
	FrameClock(double fixedStep, std::optional<double> forcedStep) : m_FixedStep(fixedStep), m_ForcedStep(forcedStep) {}

	/// Starts a frame at the given reading and returns its step.
	double Tick(double now);
	/// True once for each fixed step that is due.
	bool TakeFixedStep();

	double GetTime() const { return m_Time; }

	double GetFixedStep() const { return m_FixedStep; }

private:
	double m_FixedStep;
	std::optional<double> m_ForcedStep, m_LastReading;
	double m_Time = 0.0, m_FixedTimeOwed = 0.0;
};

/// Holds a loop to a rate.
class FramePacer
{
public:
	/// Returns when the next frame is due. A rate of 0 means no cap.
	void Wait(double framesPerSecond);
	/// The reading at which the next frame may start. Deadlines follow each other, so oversleeping does not add up.
	double NextDeadline(double now, double framesPerSecond);

private:
	double m_Deadline = 0.0;
};

}
