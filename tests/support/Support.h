#pragma once

#include "support/Process.h"

#include <Engine.h>

#include <gmock/gmock.h>

#include <random>

using namespace Engine;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Pixel = Image::Pixel;

namespace glm {
template<length_t L, typename T>
void PrintTo(const vec<L, T>& value, std::ostream* stream)
{
	*stream << fmt::format("{}", value);
}
}

constexpr Pixel Black(0, 0, 0, 255), White(255, 255, 255, 255), Red(255, 0, 0, 255), Green(0, 255, 0, 255),
    Blue(0, 0, 255, 255), Magenta(255, 0, 255, 255);

inline glm::vec4 ToColor(Pixel pixel)
{
	return glm::vec4(pixel) / 255.0f;
}

/// For vectors and pixels.
MATCHER_P2(IsNear, expected, tolerance, fmt::format("is within {} of {}", tolerance, expected))
{
	bool near = true;
	for (int i = 0; i < arg.length(); i++)
		near &= std::abs(double(arg[i]) - double(expected[i])) <= tolerance;
	return near;
}

#define EXPECT_ERROR(statement, text)                                                                                  \
	EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<Engine::Error>(HasSubstr(text)))

#define SKIP_WITHOUT(feature)                                                                                          \
	if (!Renderer::Supports(GpuFeature::feature))                                                                      \
	GTEST_SKIP() << "this GPU lacks " #feature

/// How many pixels differ by more than the tolerance in some channel.
size_t CountDifferences(const Image& a, const Image& b, int tolerance = 0);
/// Whether both backends run on Mesa's software driver, which the exact comparisons are made for.
bool IsReferenceDriver();
/// As CountDifferences within 2/255. Other drivers round edges and filter in their own ways, so there it counts only
/// the pixels that differ by more than 8, and only those beyond one in a hundred, or 32 in a small picture.
size_t CountDisagreements(const Image& a, const Image& b);
size_t CountPixels(const Image& image, Pixel pixel);
Image Crop(const Image& image, uint32_t x, uint32_t y, uint32_t width, uint32_t height);

/// Collects the warnings that are logged while it lives.
class WarningCapture
{
public:
	WarningCapture();
	~WarningCapture();

	/// Those since the last call.
	std::vector<std::string> Take();

private:
	struct Sink;
	Ref<Sink> m_Sink;
};

struct Random
{
	explicit Random(uint32_t seed) : Generator(seed) {}

	/// From 0 up to, but not including, `count`.
	uint32_t Below(size_t count) { return uint32_t(Generator() % count); }

	float Between(float low, float high) { return low + (high - low) * float(Below(1 << 20)) / float(1 << 20); }

	glm::vec3 Vector(float low, float high) { return {Between(low, high), Between(low, high), Between(low, high)}; }

	template<typename T>
	T& Pick(std::vector<T>& items)
	{
		return items[Below(items.size())];
	}

	std::mt19937 Generator;
};

/// A layer whose hooks are functions.
struct ScriptedLayer : Layer
{
	void OnAttach() override
	{
		if (Attach)
			Attach();
	}

	void OnDetach() override
	{
		if (Detach)
			Detach();
	}

	void OnUpdate(Timestep step) override
	{
		if (Update)
			Update(step);
	}

	void OnFixedUpdate(Timestep step) override
	{
		if (FixedUpdate)
			FixedUpdate(step);
	}

	void OnImGuiRender() override
	{
		if (ImGuiRender)
			ImGuiRender();
	}

	void OnEvent(Event& event) override
	{
		if (Handle)
			Handle(event);
	}

	std::function<void()> Attach, Detach, ImGuiRender;
	std::function<void(Timestep)> Update, FixedUpdate;
	std::function<void(Event&)> Handle;
};

/// Passes on a_Position under both matrices, and a Mesh's UV as v_UV.
extern const char* const PlainVertex;
/// A shader of PlainVertex and these fragment declarations, which can use v_UV and `color`.
Ref<Shader> MakeShader(const std::string& fragment);
/// Draws u_Color.
Ref<Shader> MakeFlatShader();
/// Draws u_Texture.
Ref<Shader> MakeTextureShader();
Ref<Texture2D> MakeSolidTexture(Pixel color);
/// Puts the unit quad over the left or right half of clip space, or all of it.
extern const glm::mat4 LeftHalf, RightHalf, Everywhere;

/// Runs on each backend with validation on, and fails if an error was logged that the test did not take.
class BackendTest : public testing::TestWithParam<Backend>
{
public:
	~BackendTest() override;

	/// The app starts by itself, at 64x64, unless a test calls this first.
	TestApp& Start(const ApplicationSpecification& specification);

	TestApp& Start(uint32_t width, uint32_t height)
	{
		return Start(TestApp::MakeSpecification(GetParam(), width, height));
	}

	TestApp& App() { return m_App ? *m_App : Start(64, 64); }

	void Stop() { m_App.reset(); }

	/// Runs a frame that calls `draw`, inside a scene whose camera shows clip space, and returns it.
	Image Render(const std::function<void()>& draw);
	/// The middle pixel of the quad over the whole window.
	Pixel Shade(const Ref<Shader>& shader);
	/// Steps until the condition holds, for up to 20 seconds.
	bool StepUntil(const std::function<bool()>& condition);

	ErrorCapture Errors{true};
	TempFolder Folder;
	Ref<VertexArray> Quad = Mesh::Quad().Upload();

private:
	Scope<TestApp> m_App;
};

#define ON_BOTH_BACKENDS(suite)                                                                                        \
	INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(Backend::OpenGL, Backend::Vulkan),                             \
	                         [](const auto& backend) { return std::string(GetName(backend.param)); })
