#include "Measure.h"

#include <Engine/Core/Error.h>
#include <Engine/Core/System/Heap.h>
#include <Engine/Core/Time/Timer.h>

#include <ctime>

static thread_local size_t s_Allocations = 0;

void* operator new(size_t bytes)
{
	s_Allocations++;
	if (void* memory = std::malloc(bytes))
		return memory;
	throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept
{
	std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept
{
	std::free(memory);
}

namespace Bench {

double Contender::GetSubmitSeconds() const
{
	timespec time{};
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return double(time.tv_sec) + double(time.tv_nsec) * 1e-9;
}

int Measure(int argc, char** argv, const ContenderFactory& make)
try
{
	if (argc != 6)
		throw Engine::Error("Run this through scripts/bench.sh");
	Engine::KeepFreedMemory(); // The engine does this for a software driver, so its rivals get the same.
	const Workload workload = MakeWorkload(argv[2], std::stoul(argv[3]), uint32_t(std::stoul(argv[4])));
	const std::unique_ptr<Contender> contender = make(argv[1], workload);
	const auto draw = [&](int frame) { contender->DrawFrame(float(frame % 16) * 1e-4f, nullptr); };
	for (int frame = 0; frame < 5; frame++)
		draw(frame);
	contender->WaitIdle();

	const Engine::Timer timer;
	const double submitStart = contender->GetSubmitSeconds();
	s_Allocations = 0;
	int frames = 0;
	while (frames < 30 || timer.Elapsed() < 0.5f)
		draw(frames++);
	const size_t allocations = s_Allocations;
	contender->WaitIdle();
	fmt::print("result {} {} {} {}\n", timer.ElapsedMillis() / float(frames),
	           (contender->GetSubmitSeconds() - submitStart) * 1000.0 / frames, contender->CountDraws(),
	           double(allocations) / frames);

	if (std::string_view(argv[5]) != "-")
	{
		Engine::Image picture;
		contender->DrawFrame(0.00037f, &picture);
		for (auto& pixel : picture.Pixels)
			pixel.a = 255;
		Engine::SavePng(picture, argv[5]);
	}
	return 0;
}

catch (const std::exception& error)
{
	fmt::print(stderr, "{}\n", error.what());
	return 1;
}

}
