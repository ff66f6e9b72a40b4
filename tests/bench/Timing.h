#pragma once

#include <Engine/Core/Time/Timer.h>

#include <algorithm>
#include <functional>
#include <vector>

/// 0 for none.
inline double Median(std::vector<double> values)
{
	std::sort(values.begin(), values.end());
	return values.empty() ? 0.0 : values[values.size() / 2];
}

/// Median milliseconds.
inline double Time(int runs, const std::function<void()>& work)
{
	std::vector<double> times;
	for (int run = 0; run < runs; run++)
	{
		const Engine::Timer timer;
		work();
		times.push_back(timer.ElapsedMillis());
	}
	return Median(times);
}
