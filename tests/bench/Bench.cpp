// Runs every contender on every workload and prints the tables of docs/performance.md.
#include "Timing.h"
#include "Workloads.h"
#include "support/Process.h"

#include <Engine/Core/Error.h>
#include <Engine/Core/Time/Timer.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <optional>

namespace {

struct Options
{
	std::vector<std::string> Workloads, Contenders;
	double Scale = 1.0;
	uint32_t Seed = 1;
	int Passes = 3;
	bool Peers = false, CpuOnly = false;
};

struct Sample
{
	double Frame = 0.0, Thread = 0.0, Allocations = 0.0;
	size_t Draws = 0, PeakBytes = 0;
};

struct Row
{
	std::string Contender;
	/// Submitting is timed while a driver really draws, which leaves the CPU's caches cold.
	std::vector<double> Frames, Cpu, Submitting;
	Sample Last, LastIdle;

	bool IsEngine() const { return Contender.starts_with("opengl") || Contender.starts_with("vulkan"); }

	bool IsPeer() const { return Contender == "sfml" || Contender == "osg"; }
};

bool IsChosen(const std::vector<std::string>& chosen, const std::string& name)
{
	return chosen.empty() || std::count(chosen.begin(), chosen.end(), name) > 0;
}

std::string FormatRatio(double value, double yardstick)
{
	return value > 0.0 && yardstick > 0.0 ? fmt::format("{:.2f}", value / yardstick) : "";
}

std::optional<Sample> RunOnce(const Row& row, const char* workload, size_t count, const Options& options,
                              bool driverIdle, const std::string& picture)
{
	const char* program = row.IsEngine() ? "BenchEngine" : row.IsPeer() ? "BenchPeers" : "BenchOpenGL";
	const Process::Result result =
	    RunProcess({"env", driverIdle ? "GALLIUM_NOOP=1" : "GALLIUM_NOOP=0", GetProgram(program), row.Contender,
	                workload, std::to_string(count), std::to_string(options.Seed), picture});
	const size_t figures = result.Output.find("result ");
	if (figures == std::string::npos && row.IsPeer())
		return std::nullopt; // The idle driver crashes under some.
	if (figures == std::string::npos || (result.Status != 0 && !row.IsPeer()))
		throw Engine::Error("{} failed on {}: {}", row.Contender, workload, result.Output);
	Sample sample{.PeakBytes = result.PeakBytes};
	std::istringstream(result.Output.substr(figures + 7)) >> sample.Frame >> sample.Thread >> sample.Draws >>
	    sample.Allocations;
	return sample;
}

/// Milliseconds for a frame of Vulkan's own demo, which pays for the same way to the screen. It shows a picture of its
/// own.
double TimeVkcube()
{
	constexpr int fewFrames = 20, moreFrames = 500;
	const auto run = [](int frames) {
		const Engine::Timer timer;
		const Process::Result result =
		    RunProcess({"env", "vkcube", "--width", std::to_string(Bench::Width), "--height",
		                std::to_string(Bench::Height), "--present_mode", "0", "--c", std::to_string(frames)});
		if (result.Status != 0)
			throw Engine::Error("vkcube failed: {}", result.Output);
		return double(timer.ElapsedMillis());
	};
	return (run(fewFrames + moreFrames) - run(fewFrames)) / moreFrames;
}

/// The share of pixels that differ by more than 3/255.
double ComparePictures(const std::filesystem::path& first, const std::filesystem::path& second)
{
	const Engine::Image a = Engine::Image::Load(first), b = Engine::Image::Load(second);
	if (a.Pixels.size() != b.Pixels.size())
		return 1.0;
	size_t different = 0;
	for (size_t i = 0; i < a.Pixels.size(); i++)
		different +=
		    glm::any(glm::greaterThan(glm::abs(glm::ivec4(a.Pixels[i]) - glm::ivec4(b.Pixels[i])), glm::ivec4(3)));
	return double(different) / double(a.Pixels.size());
}

/// Returns whether all drew the same picture and the engine allocated nothing.
bool RunWorkload(const Bench::WorkloadInfo& workload, const Options& options)
{
	std::vector<std::string> names = {"opengl", "vulkan"};
	if (workload.Count < 1'000'000)
		names.insert(names.begin(), "naive"); // It would take minutes.
	if (workload.OthersOnly)
		names.clear();
	names.insert(names.end(), workload.Others.begin(), workload.Others.end());
	std::vector<Row> rows;
	for (const std::string& name : names)
		if (IsChosen(options.Contenders, name) && (options.Peers || !Row{name}.IsPeer()))
			rows.push_back({name});

	if (rows.empty())
		return true;
	const TempFolder pictures;
	const size_t count = std::max<size_t>(size_t(double(workload.Count) * options.Scale), 1);
	// Passes go round the contenders, so that a slow spell of the machine falls on all alike.
	std::vector<double> vkcube;
	for (int pass = 0; pass < options.Passes; pass++)
	{
		if (workload.Name == std::string_view("grid") && IsChosen(options.Contenders, "vkcube") && !options.CpuOnly)
			vkcube.push_back(TimeVkcube());
		for (Row& row : rows)
		{
			const bool vulkan = row.Contender.starts_with("vulkan");
			if (!options.CpuOnly || vulkan)
			{
				row.Last = RunOnce(row, workload.Name, count, options, false,
				                   pass == 0 ? (pictures / row.Contender).string() : "-")
				               .value();
				row.Frames.push_back(row.Last.Frame);
				row.Submitting.push_back(row.Last.Thread);
			}
			if (vulkan)
				row.Cpu.push_back(row.Last.Thread);
			else if (const auto idle = RunOnce(row, workload.Name, count, options, true, "-"))
				row.Cpu.push_back((row.LastIdle = *idle).Frame);
		}
	}

	const auto find = [&](const char* name) {
		const auto row =
		    std::find_if(rows.begin(), rows.end(), [&](const Row& candidate) { return candidate.Contender == name; });
		return row == rows.end() ? Row() : *row;
	};
	const Row floor = find("floor"), naive = find("naive");
	const std::string title = fmt::format("{} x {}", workload.Name, count);
	bool good = true;
	for (const Row& row : rows)
	{
		const double frame = Median(row.Frames), cpu = Median(row.Cpu);
		const double different =
		    options.CpuOnly ? 0.0 : ComparePictures(pictures / rows[0].Contender, pictures / row.Contender);
		const bool allocates =
		    row.IsEngine() && row.Last.Allocations > 0.0 && workload.Name != std::string_view("new-meshes");
		good &= different <= 0.005 && !allocates;
		fmt::print("| {:<28}| {:<13}|{:>8.2f} |{:>6} |{:>6} |{:>8.3f} |{:>6} |{:>6} |{:>8} |{:>10} |{:>6.2f}% |{}\n",
		           title, row.Contender, frame, FormatRatio(frame, Median(floor.Frames)),
		           FormatRatio(frame, Median(naive.Frames)), cpu, FormatRatio(cpu, Median(floor.Cpu)),
		           FormatRatio(cpu, Median(naive.Cpu)), row.Last.Draws > 0 ? std::to_string(row.Last.Draws) : "",
		           fmt::format("{}{}", row.Last.PeakBytes >> 20,
		                       row.LastIdle.PeakBytes > 0 ? fmt::format(" ({})", row.LastIdle.PeakBytes >> 20) : ""),
		           different * 100.0,
		           allocates ? fmt::format(" {:.2f} allocations a frame", row.Last.Allocations) : "");
	}
	if (!floor.Submitting.empty())
		fmt::print("| {:<28}| floor, cold  |         |       |       |{:>8.3f} |{:>6} |       |         |           |  "
		           "      |\n",
		           title, Median(floor.Submitting), FormatRatio(Median(floor.Submitting), Median(floor.Cpu)));
	if (!vkcube.empty())
		fmt::print("| {:<28}| vkcube       |{:>8.2f} |       |       |         |       |       |         |           | "
		           "       |\n",
		           title, Median(vkcube));
	(void)std::fflush(stdout);
	return good;
}

void RunLaunches()
{
	fmt::print("\n| Launch, one frame and exit | Empty window, ms | `grid`, no UI | ÷ empty | Showcase | ÷ empty "
	           "|\n|---|--:|--:|--:|--:|--:|\n");
	// A software driver compiles each shader to machine code at its first draw. Idle, it leaves the engine's own share.
	for (const auto& [api, idle] : {std::pair{"opengl", false}, {"vulkan", false}, {"opengl", true}})
	{
		setenv("GALLIUM_NOOP", idle ? "1" : "0", 1);
		const std::array<std::vector<std::string>, 3> commands = {
		    {{GetProgram("EmptyWindow"), api},
		     {GetProgram("Sandbox"), "--backend", api, "--frames", "1", "--scene", "grid", "--no-ui"},
		     {GetProgram("Sandbox"), "--backend", api, "--frames", "1"}}};
		std::array<std::vector<double>, 3> times;
		for (size_t run = 0; run < 21 * commands.size(); run++)
		{
			const Engine::Timer timer;
			if (const Process::Result result = RunProcess(commands[run % 3]); result.Status != 0)
				throw Engine::Error("{} failed: {}", commands[run % 3][0], result.Output);
			times[run % 3].push_back(timer.ElapsedMillis());
		}
		const double empty = Median(times[0]), grid = Median(times[1]), showcase = Median(times[2]);
		fmt::print("| {}{} | {:.0f} | {:.0f} | {} | {:.0f} | {} |\n", api, idle ? ", driver idle" : "", empty, grid,
		           FormatRatio(grid, empty), showcase, FormatRatio(showcase, empty));
	}
}

}

int main(int argc, char** argv)
try
{
	Options options;
	std::vector<std::string> known = {"launch", "scene", "models", "compute"};
	for (const Bench::WorkloadInfo& workload : Bench::ListWorkloads())
		known.emplace_back(workload.Name);
	CLI::App flags("Times the engine beside raw OpenGL.");
	flags.add_option("workloads", options.Workloads, "Only these")->check(CLI::IsMember(known));
	flags.add_option("--only", options.Contenders, "Only these contenders, such as floor,opengl")->delimiter(',');
	flags.add_option("--scale", options.Scale, "Multiplies the object counts")->check(CLI::PositiveNumber);
	flags.add_option("--seed", options.Seed, "Other random objects");
	flags.add_option("--passes", options.Passes, "The median of this many is shown")->check(CLI::PositiveNumber);
	flags.add_flag("--peers", options.Peers, "Add OpenSceneGraph and SFML");
	flags.add_flag("--cpu-only", options.CpuOnly, "Skip OpenGL's whole frames and the check of pictures");
	CLI11_PARSE(flags, argc, argv);

	fmt::print("| Work | Contender | Frame, ms | ÷ floor | ÷ naive | CPU side, ms | ÷ floor | ÷ naive | Draws | Peak "
	           "MiB (idle) | Pixels off |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
	bool good = true;
	for (const Bench::WorkloadInfo& workload : Bench::ListWorkloads())
		if (IsChosen(options.Workloads, workload.Name))
			good &= RunWorkload(workload, options);
	if (IsChosen(options.Workloads, "launch"))
		RunLaunches();
	for (const auto& [name, program] :
	     {std::pair{"scene", "BenchScene"}, {"models", "BenchModels"}, {"compute", "BenchGpu"}})
	{
		if (!IsChosen(options.Workloads, name))
			continue;
		const bool needsDriver = name == std::string_view("compute");
		const Process::Result result =
		    RunProcess({"env", needsDriver ? "GALLIUM_NOOP=0" : "GALLIUM_NOOP=1", GetProgram(program)});
		if (result.Status != 0)
			throw Engine::Error("{} failed: {}", program, result.Output);
		fmt::print("\n{}", result.Output);
	}
	if (!good)
		throw Engine::Error("A picture is more than 0.5% off, or the engine allocates in a steady frame.");
	return 0;
}

catch (const std::exception& error)
{
	fmt::print(stderr, "{}\n", error.what());
	return 1;
}
