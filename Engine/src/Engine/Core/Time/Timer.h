#pragma once

#include <chrono>

namespace Engine {

/// A stopwatch that starts when it is made.
class Timer
{
public:
	/// Seconds on a steady clock with an arbitrary origin.
	static double Now()
	{
		return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
	}

	void Reset() { m_Start = Now(); }

	/// Seconds since it was made or reset.
	float Elapsed() const { return float(Now() - m_Start); }

	float ElapsedMillis() const { return float((Now() - m_Start) * 1000.0); }

private:
	double m_Start = Now();
};

}
