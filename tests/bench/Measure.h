#pragma once

#include "Workloads.h"

#include <functional>

namespace Bench {

/// One way of drawing a workload in a window.
class Contender
{
public:
	virtual ~Contender() = default;

	/// Hands over every object, moved by `shift` along x, and presents. With `picture`, it also reads the frame back.
	virtual void DrawFrame(float shift, Engine::Image* picture) = 0;
	virtual void WaitIdle() = 0;
	/// 0 if it cannot tell.
	virtual size_t CountDraws() const = 0;
	/// A clock that runs while it submits: by default, this thread's CPU time.
	virtual double GetSubmitSeconds() const;
};

using ContenderFactory = std::function<std::unique_ptr<Contender>(const std::string& name, const Workload& workload)>;

/// All of a contender's main. Arguments: contender, workload, count, seed, and a PNG to write or "-".
/// It prints "result", then for one frame: milliseconds, milliseconds submitting, draws and heap allocations.
int Measure(int argc, char** argv, const ContenderFactory& make);

}
