// Goes past each limit in docs/limits.md, each time in a process with a cap on its memory, and checks the refusal.
// With --timed, a refusal must come within a second, and ten times a usual size must cost about ten times as much.
#include "support/ModelFiles.h"
#include "support/Process.h"

#include <Engine.h>

#include <stb_image_write.h>

#include <ctime>
#include <fstream>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace Engine;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

constexpr size_t MiB = size_t(1) << 20;
constexpr rlim_t MemoryCap = 256 * MiB;

using Action = std::function<void()>;

struct Outcome
{
	/// What was thrown or logged.
	std::string Message;
	/// The time is the CPU's, so that a busy machine gives the same answer.
	double CpuSeconds = 0.0, PeakMiB = 0.0;
};

/// Runs each attempt in a process of its own, and prints a row for it.
class Trials
{
public:
	Outcome Measure(const Action& action) const
	{
		const fs::path report = Folder / "report";
		Files::Write(report, "0 0 it crashed", false);
		InChild([&] {
			const rlimit cap{MemoryCap, MemoryCap};
			setrlimit(RLIMIT_AS, &cap);
			ErrorCapture errors(true);
			const double before = ReadPeakMiB();
			const std::clock_t start = std::clock();
			try
			{
				action();
			}
			catch (const std::exception& error)
			{
				ENGINE_ERROR(error.what());
			}
			const double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
			Files::Write(
			    report, fmt::format("{} {} {}", seconds, ReadPeakMiB() - before, fmt::join(errors.Take(), " ")), false);
		});
		Outcome outcome;
		std::ifstream file(report);
		std::getline(file >> outcome.CpuSeconds >> outcome.PeakMiB >> std::ws, outcome.Message);
		return outcome;
	}

	/// In a process of its own, so that making a large file leaves this one small.
	fs::path Write(const char* name, const std::function<std::string()>& make) const
	{
		InChild([&] { Files::Write(Folder / name, make(), false); });
		return Folder / name;
	}

	fs::path WriteZeros(const char* name, size_t bytes) const
	{
		fs::resize_file(Folder.Write(name, ""), bytes);
		return Folder / name;
	}

	void Refuses(const char* what, const char* message, const Action& action)
	{
		const Outcome outcome = Measure(action);
		const bool right = outcome.Message.find(message) != std::string::npos && (!Timed || outcome.CpuSeconds < 1.0);
		fmt::print("{:<44}{:>8.1f} ms{:>8.1f} MiB{}\n", what, outcome.CpuSeconds * 1000.0, outcome.PeakMiB,
		           right ? "" : "  WRONG: " + outcome.Message);
		Passed &= right;
	}

	/// `prepare` is given 1 and then 10.
	void GrowsLinearly(const char* what, const std::function<Action(size_t)>& prepare)
	{
		std::array<Outcome, 2> least;
		for (size_t i = 0; i < least.size(); i++)
		{
			const Action action = prepare(i == 0 ? 1 : 10);
			least[i] = std::min({Measure(action), Measure(action), Measure(action)},
			                    [](auto& a, auto& b) { return a.CpuSeconds < b.CpuSeconds; });
		}
		// Twice leaves room for caches and for containers that double. A square would give ten times.
		const auto [usual, large] = least;
		const bool right = (usual.Message + large.Message).empty() && large.CpuSeconds < 20.0 * usual.CpuSeconds &&
		                   large.PeakMiB < 20.0 * std::max(usual.PeakMiB, 1.0);
		fmt::print("{:<44}{:>8.1f} to {:>6.1f} ms{:>8.1f} to {:>5.1f} MiB{}\n", what, usual.CpuSeconds * 1000.0,
		           large.CpuSeconds * 1000.0, usual.PeakMiB, large.PeakMiB, right ? "" : "  WRONG " + large.Message);
		Passed &= right;
	}

	TempFolder Folder;
	bool Timed = false, Passed = true;

private:
	static double ReadPeakMiB()
	{
		rusage usage{};
		getrusage(RUSAGE_SELF, &usage);
		return double(usage.ru_maxrss) / 1024.0;
	}

	static void InChild(const Action& action)
	{
		(void)std::fflush(stdout);
		malloc_trim(0); // Or the child would reuse this one's free memory, and seem to take less.
		if (const pid_t child = fork(); child != 0)
		{
			waitpid(child, nullptr, 0);
			return;
		}
		alarm(120);
		action();
		_exit(0);
	}
};

/// `format` gets each number from 1 on.
std::string Repeat(const char* format, size_t count, const char* between = "")
{
	std::string text;
	for (size_t i = 1; i <= count; i++)
		text += fmt::format(fmt::runtime(format), i) + (i < count ? between : "");
	return text;
}

std::string WrapScene(const std::string& entities)
{
	return R"({"format": "engine-scene", "version": 1, "entities": [)" + entities + "]}";
}

std::string WrapShader(const std::string& declarations, const std::string& body)
{
	return fmt::format("#type vertex\nvoid main() {{ gl_Position = vec4(0); }}\n#type fragment\nout vec4 color;\n{}\n"
	                   "void main() {{ {} }}",
	                   declarations, body);
}

Action LoadScene(const fs::path& path)
{
	return [path] { Scene().Load(path); };
}

Action LoadShader(const fs::path& path)
{
	return [path] { Shader::Create(path); };
}

Action LoadTexture(const fs::path& path, ImageFormat format = ImageFormat::Automatic)
{
	return [=] { Texture2D::Create(path, {.Format = format}); };
}

/// A black image, as 'p'ng, 'j'peg, 'b'mp or 't'ga.
std::string Encode(char format, int width, int height)
{
	std::string file;
	const std::vector<uint8_t> pixels(size_t(width) * size_t(height) * 3);
	const auto append = [](void* target, void* data, int size) {
		static_cast<std::string*>(target)->append(static_cast<char*>(data), size_t(size));
	};
	if (format == 'p')
		stbi_write_png_to_func(append, &file, width, height, 3, pixels.data(), 0);
	else if (format == 'j')
		stbi_write_jpg_to_func(append, &file, width, height, 3, pixels.data(), 90);
	else
		(format == 'b' ? stbi_write_bmp_to_func : stbi_write_tga_to_func)(append, &file, width, height, 3,
		                                                                  pixels.data());
	return file;
}

void TryImages(Trials& trials)
{
	const auto patched = [&](std::string file, size_t at, const std::string& bytes) {
		return LoadTexture(trials.Folder.Write("image", file.replace(at, bytes.size(), bytes)));
	};
	const char* const claim = "claims 16384x16384 pixels";
	const std::string jpeg = Encode('j', 8, 8), sides = "\0\0\x40\0\0\0\x40\0"s;
	trials.Refuses("A tiny PNG that claims 16384x16384", claim, patched(Encode('p', 8, 8), 16, sides));
	trials.Refuses("A tiny JPEG that claims it", claim, patched(jpeg, jpeg.find("\xFF\xC0") + 5, "\x40\0\x40\0"s));
	trials.Refuses("A tiny BMP that claims it", claim, patched(Encode('b', 8, 8), 18, "\0\x40\0\0\0\x40\0\0"s));
	trials.Refuses("A tiny TGA that claims it", claim, patched(Encode('t', 8, 8), 12, "\0\x40\0\x40"s));
	trials.Refuses("A tiny HDR that claims it", claim,
	               patched("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 16384\n\2\2\x40", 0, ""));
	const fs::path black = trials.Write("black.png", [] { return Encode('p', 16384, 4200); });
	trials.Refuses("A PNG that inflates past its 1x1 pixels", "cannot be decoded",
	               patched(Files::Read(black, 64 * MiB), 16, "\0\0\0\1\0\0\0\1"s));
	trials.Refuses("An image of over 1 GiB as floats", "over the limit of 1024",
	               LoadTexture(black, ImageFormat::RGBA32F));
	trials.Refuses("An image within the limits but not the cap", "memory", LoadTexture(black));
	trials.Refuses("An image's side", "1 to 16384",
	               LoadTexture(trials.Folder.Write("wide.png", Encode('p', 16385, 1))));
	trials.Refuses("An image file", "over the limit of 1024 MiB",
	               LoadTexture(trials.WriteZeros("large", 1024 * MiB + 1)));
}

void TryResources(Trials& trials)
{
	trials.Refuses("A window's side", "1 to 16384", [] { TestApp(Backend::OpenGL, 16385, 1); });
	trials.Refuses("A texture's side", "1 to 16384", [] { Texture2D::Create(1, 16385); });
	trials.Refuses("A texture's bytes", "over the limit", [] {
		Texture2D::Create({16384, 16384, ImageFormat::RGBA16F});
	});
	trials.Refuses("Layers", "1 to 256", [] { TextureArray::Create({}, 257); });
	trials.Refuses("Cubes", "1 to 256", [] { TextureCubeArray::Create({}, 257); });
	trials.Refuses("A 3D texture's side", "1 to 2048", [] { Texture3D::Create({2049}, 1); });
	trials.Refuses("A storage buffer", "128 MiB", [] { StorageBuffer::Create(128 * MiB + 1, 0); });
	trials.Refuses("Storage bindings", "0 to 63", [] { StorageBuffer::Create(4, 64); });
	trials.Refuses("A patch", "1 to 32", [] { VertexArray::Create()->SetPatchSize(33); });
	trials.Refuses("Storage blocks", "more than 15", [] {
		std::string blocks, writes;
		for (int i = 0; i < 16; i++)
		{
			blocks += fmt::format("layout(binding = {0}) buffer B{0} {{ int v{0}; }};", i);
			writes += fmt::format("v{} = 0;", i);
		}
		Shader::CreateFromSource("blocks", "#type compute\n" + blocks + "void main() {" + writes + "}");
	});
	trials.Refuses("Images", "more than 8", [] {
		Shader::CreateFromSource("images", "#type compute\nlayout(r32f) uniform image2D all[9]; void main() { "
		                                   "imageStore(all[gl_WorkGroupID.x], ivec2(0), vec4(0)); }");
	});
	trials.Refuses("Colour attachments", "at most 8", [] {
		Framebuffer::Create({8, 8, std::vector(9, ImageFormat::R8)});
	});
	trials.Refuses("A buffer", "over the limit", [] { VertexBuffer::Create(1024 * MiB + 1); });
	trials.Refuses("A vertex", "over the limit of 2048",
	               [] { BufferLayout(std::vector(33, BufferElement(ShaderDataType::Mat4, "m")), {}); });
	trials.Refuses("Rings of a sphere", "2 to 2048", [] { Mesh::Sphere(8, 2049); });
	trials.Refuses("A font file", "over the limit of 256 MiB",
	               [path = trials.WriteZeros("large", 256 * MiB + 1)] { Font::Create(path); });
}

void TryShaders(Trials& trials)
{
	const auto shader = [&](const std::string& declarations, const std::string& body = "") {
		return LoadShader(trials.Folder.Write("shader.glsl", WrapShader(declarations, body)));
	};
	trials.Refuses("A shader file", "over the limit of 4 MiB", LoadShader(trials.WriteZeros("large", 4 * MiB + 1)));
	for (int i = 0; i < 40; i++)
	{
		trials.Folder.Write(fmt::format("deep{}", i), fmt::format("#include \"deep{}\"\n", i + 1));
		trials.Folder.Write(fmt::format("wide{}", i),
		                    fmt::format("#include \"wide{0}\"\n#include \"wide{0}\"\n", i + 1));
	}
	trials.Refuses("Include depth", "more than 32 deep", shader("#include \"deep0\""));
	trials.Refuses("Includes that double 30 times", "add up to more than 4 MiB", shader("#include \"wide10\""));
	trials.Refuses("200,000 includes that are missing", "add up to more than 4 MiB",
	               shader(Repeat("#include \"m{}\"\n", 200'000)));
	trials.Refuses("100,000 nested brackets", "shader.glsl:6", shader("", "color = " + std::string(100'000, '(')));
	trials.Refuses("Loose uniforms", "over the limit of 65536", shader("uniform vec4 a[100000000];", "color = a[1];"));
	trials.Refuses("A uniform block", "over the limit of 65536",
	               shader("uniform B { vec4 a[4097]; };", "color = a[1];"));
	trials.Refuses("Uniform blocks", "more than 11",
	               shader(Repeat("uniform B{0} {{ vec4 a{0}; }};", 12), Repeat("color += a{};", 12)));
	trials.Refuses("Samplers", "limit of 32", shader("uniform sampler2D s[60000];", "color = texture(s[1], vec2(0));"));
	const auto stages = [](const char* vertex, const char* fragment) {
		return [=] { Shader::Create("shader", vertex, fragment); };
	};
	trials.Refuses("Vertex inputs", "the last is 15",
	               stages("in vec4 a[17]; void main() { gl_Position = a[1]; }", "void main() {}"));
	trials.Refuses("Varyings", "over the limit of 28",
	               stages("out vec4 v[29]; void main() { gl_Position = v[1] = vec4(0); }",
	                      "in vec4 v[29]; out vec4 c; void main() { c = v[1]; }"));
}

void TryScenes(Trials& trials)
{
	const auto scene = [&](const std::function<std::string()>& entities) {
		return LoadScene(trials.Write("scene.json", [&] { return WrapScene(entities()); }));
	};
	const std::string unknown = R"({"id": "1", "components": {"A": {"b": [)";
	trials.Refuses("A scene file", "over the limit of 512 MiB", LoadScene(trials.WriteZeros("large", 512 * MiB + 1)));
	trials.Refuses(
	    "Entities", "more than 1000000 entities", scene([] {
		    return Repeat(
		        R"({{"id": "{:016x}", "name": "Entity", "translation": [1, 2, 3], "components": {{"Mesh": {{"Mesh": "cube"}}}}}})",
		        1'000'001, ",\n");
	    }));
	trials.Refuses("Nesting", "more than 64 deep", scene([&] { return unknown + std::string(10 * MiB, '['); }));
	trials.Refuses("Objects in an entity", "more than 1048576 values",
	               scene([&] { return unknown + Repeat("{{}}", 5'000'000, ","); }));
	trials.Refuses("Values in an entity", "more than 1048576 values",
	               scene([&] { return unknown + Repeat("0", 20'000'000, ","); }));
	// Each file holds that many instances of the next.
	const auto nest = [&](const std::string& name, int depth, size_t width) {
		trials.Folder.Write(name + std::to_string(depth), WrapScene(""));
		for (int i = 0; i < depth; i++)
			trials.Folder.Write(
			    name + std::to_string(i),
			    WrapScene(Repeat((R"({{"id": "{:x}", "prefab": ")" + name + std::to_string(i + 1) + "\"}}").c_str(),
			                     width, ",")));
		return LoadScene(trials.Folder / (name + "0"));
	};
	trials.Refuses("Prefab depth", "nested more than 32 deep", nest("chain", 1000, 1));
	trials.Refuses("Prefabs that grow a hundredfold 10 times", "more than 1000000 entities", nest("fan", 10, 100));
	trials.Refuses("Other JSON with 100,000 objects", "this is not a scene", LoadScene(trials.Write("other.json", [] {
		               return R"({"rows": [)" + Repeat("{{}}", 100'000, ",") + "]}";
	               })));
}

Action LoadModel(const fs::path& path)
{
	return [path] { Model::Load(path); };
}

/// A quad, and whatever `change` adds.
std::string MakeGlb(const std::function<void(GltfWriter&)>& change)
{
	GltfWriter file;
	file.AddObject(file.MakePrimitive(Mesh::Quad()));
	change(file);
	return file.ToGlb();
}

void TryModels(Trials& trials)
{
	const auto glb = [&](const std::function<void(GltfWriter&)>& change) {
		return LoadModel(trials.Write("a.glb", [&] { return MakeGlb(change); }));
	};
	trials.Refuses("A model file", "bytes, over the limit",
	               LoadModel(trials.WriteZeros("a.obj", Model::MostFileBytes + 1)));
	trials.Refuses("A small GLB that claims 10^9 triangles", "triangles, over the limit",
	               glb([](GltfWriter& file) { file.Json["accessors"][0]["count"] = 3'000'000'000; }));
	trials.Refuses("An OBJ's faces", "faces, over the limit",
	               LoadModel(trials.Write("a.obj", [] { return Repeat("\nf 1 2 3", Model::MostTriangles + 1); })));
	trials.Refuses("A model's nodes", "nodes, over the limit", glb([](GltfWriter& file) {
		               for (size_t i = 0; i < Model::MostNodes; i++)
			               file.Add("nodes", {{"name", "Node"}});
	               }));
	trials.Refuses("A model's depth", "more than 256 deep", glb([](GltfWriter& file) {
		               for (size_t i = 0; i < 10'000; i++)
			               file.Add("nodes", {{"children", {i}}});
	               }));
}

void TryGrowth(Trials& trials)
{
	trials.GrowsLinearly("GLB of 500 meshes", [&](size_t factor) {
		return LoadModel(trials.Write("a.glb", [&] {
			return MakeGlb([&](GltfWriter& file) {
				for (size_t i = 1; i < 500 * factor; i++)
					file.AddObject(file.MakePrimitive(Mesh::Cube()));
			});
		}));
	});
	trials.GrowsLinearly("OBJ of 20,000 triangles", [&](size_t factor) {
		return LoadModel(trials.Write("a.obj", [&] { return ToObj(Mesh::Sphere(100, 100 * uint32_t(factor))); }));
	});
	// The compiler's start would hide how the rest grows.
	Shader::Create(trials.Folder.Write("shader.glsl", WrapShader("", "")));
	trials.GrowsLinearly("Scene of 10,000 entities, load and save", [&](size_t factor) -> Action {
		const fs::path path = trials.Write("scene.json", [&] {
			return WrapScene(Repeat(
			    R"({{"id": "1{0:x}"}}, {{"id": "2{0:08x}", "parent": "1{0:x}", "components": {{"Mesh": {{}}}}}})",
			    5000 * factor, ","));
		});
		return [path] {
			Scene scene;
			scene.Load(path);
			scene.Save(path.string() + ".saved");
		};
	});
	trials.GrowsLinearly("PNG of 1 megapixel", [&](size_t factor) {
		return LoadTexture(trials.Write("image", [&] { return Encode('p', 1024, 1024 * int(factor)); }));
	});
	trials.GrowsLinearly("Shader of 100 uniforms and functions", [&](size_t factor) {
		const char* const function =
		    "uniform vec4 u{0}[2]; vec4 F{0}(vec4 v) {{ return sin(v * {0}.5) + u{0}[int(v.x)]; }}\n";
		return LoadShader(trials.Folder.Write(
		    "shader.glsl", WrapShader(Repeat(function, 100 * factor), Repeat("color = F{}(color);\n", 100 * factor))));
	});
	trials.GrowsLinearly("Shader with 100 includes", [&](size_t factor) {
		for (size_t i = 1; i <= 100 * factor; i++)
			Files::Write(trials.Folder / std::to_string(i), fmt::format("#pragma once\nconst int c{0} = {0};", i),
			             false);
		return LoadShader(
		    trials.Folder.Write("shader.glsl", WrapShader(Repeat("#include \"{}\"\n", 100 * factor), "")));
	});
	trials.GrowsLinearly("Mesh of 100,000 triangles", [](size_t factor) -> Action {
		return [factor] { Mesh::Sphere(250, 200 * uint32_t(factor)).Upload(); };
	});
	trials.GrowsLinearly("Chain of 10,000 entities by SetParent", [](size_t factor) -> Action {
		return [factor] {
			Scene scene;
			const Entity root = scene.CreateEntity();
			Entity last = root;
			for (size_t i = 0; i < 10'000 * factor; i++)
			{
				const Entity link = scene.CreateEntity();
				scene.CreateEntity().SetParent(link);
				link.GetTransform() = root.GetTransform();
				link.SetParent(std::exchange(last, link));
			}
		};
	});
	trials.GrowsLinearly("Text of 100,000 characters", [](size_t factor) -> Action {
		return [factor] { Font::GetDefault()->Measure(Repeat("Line {:>4}\n", 10'000 * factor)); };
	});
}

}

int main(int argc, char** argv)
try
{
	// With nowhere to keep a cache, each shader is compiled.
	unsetenv("XDG_CACHE_HOME");
	unsetenv("HOME");
	Trials trials;
	trials.Timed = argc > 1 && argv[1] == "--timed"s;
	fmt::print("Refusals, with the CPU time and the extra memory that each took under a cap of {} MiB:\n",
	           MemoryCap / MiB);
	for (const auto tryAll : {TryImages, TryResources, TryShaders, TryScenes, TryModels})
		tryAll(trials);
	if (trials.Timed)
	{
		fmt::print("\nCPU time and memory at a usual size, and at ten times it:\n");
		TryGrowth(trials);
	}
	return trials.Passed ? 0 : 1;
}
catch (const std::exception& error)
{
	ENGINE_ERROR(error.what());
	return 1;
}
