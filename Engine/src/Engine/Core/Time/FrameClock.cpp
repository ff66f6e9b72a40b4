#include "Engine/Core/Time/FrameClock.h"

#include "Engine/Core/Time/Timer.h"

#include <algorithm>
#include <thread>

namespace Engine {

double FrameClock::Tick(double now)
{
	const double step =
	    m_ForcedStep.value_or(std::clamp(now - m_LastReading.value_or(now - m_FixedStep), 0.0, MaxStep));
	m_LastReading = now;
	m_Time += step;
	m_FixedTimeOwed += step;
	return step;
}

bool FrameClock::TakeFixedStep()
{
	// Without the tolerance, frames as long as the fixed step would sometimes get none and then two.
	if (m_FixedTimeOwed < m_FixedStep * (1.0 - 1e-6))
		return false;
	m_FixedTimeOwed -= m_FixedStep;
	return true;
}

double FramePacer::NextDeadline(double now, double framesPerSecond)
{
	const double period = 1.0 / framesPerSecond;
	m_Deadline += period;
	if (m_Deadline < now - period)
		m_Deadline = now; // Too far behind: catching up would be a burst of short frames.
	return m_Deadline;
}

void FramePacer::Wait(double framesPerSecond)
{
	if (framesPerSecond <= 0.0)
		return;
	constexpr double sleepOvershoot = 0.0003;
	const double deadline = NextDeadline(Timer::Now(), framesPerSecond);
	std::this_thread::sleep_for(std::chrono::duration<double>(deadline - Timer::Now() - sleepOvershoot));
	while (Timer::Now() < deadline)
		std::this_thread::yield();
}

}
