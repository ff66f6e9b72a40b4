#include "support/Support.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

const char* const PlainVertex = R"(#version 330 core
layout(location = 0) in vec3 a_Position;
layout(location = 2) in vec2 a_TexCoord;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
out vec2 v_UV;
void main() { v_UV = a_TexCoord; gl_Position = u_ViewProjection * u_Transform * vec4(a_Position, 1.0); })";

const glm::mat4 LeftHalf = Translate({-0.5f, 0.0f, 0.0f}) * Scale({1.0f, 2.0f, 1.0f});
const glm::mat4 RightHalf = Translate({0.5f, 0.0f, 0.0f}) * Scale({1.0f, 2.0f, 1.0f});
const glm::mat4 Everywhere = Scale(2.0f);

size_t CountDifferences(const Image& a, const Image& b, int tolerance)
{
	if (a.Width != b.Width || a.Height != b.Height)
		return SIZE_MAX;
	const auto* first = reinterpret_cast<const uint8_t*>(a.Pixels.data());
	const auto* second = reinterpret_cast<const uint8_t*>(b.Pixels.data());
	size_t count = 0;
	for (size_t i = 0, end = a.Pixels.size() * 4; i < end; i++)
		if (std::abs(first[i] - second[i]) > tolerance)
		{
			count++;
			i |= 3; // On to the next pixel.
		}
	return count;
}

bool IsReferenceDriver()
{
	const auto isLlvmpipe = [](const char* backend) {
		return RunProcess({GetProgram("Sandbox"), "--headless", "--frames", "1", "--scene", "grid", "--no-ui",
		                   "--backend", backend})
		           .Output.find(" on llvmpipe") != std::string::npos;
	};
	static const bool both = isLlvmpipe("opengl") && isLlvmpipe("vulkan");
	return both;
}

size_t CountDisagreements(const Image& a, const Image& b)
{
	const size_t exact = CountDifferences(a, b, 2), allowed = std::max<size_t>(a.Pixels.size() / 100, 32);
	return exact == 0 || IsReferenceDriver() ? exact : std::max(CountDifferences(a, b, 8), allowed) - allowed;
}

size_t CountPixels(const Image& image, Pixel pixel)
{
	return image.Pixels.size() -
	       CountDifferences(image, {image.Width, image.Height, std::vector(image.Pixels.size(), pixel)});
}

Image Crop(const Image& image, uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
	Image part{width, height, {}};
	for (size_t row = y; row < y + height; row++)
	{
		const Pixel* start = &image.Pixels.at(row * image.Width + x);
		part.Pixels.insert(part.Pixels.end(), start, start + width);
	}
	return part;
}

Ref<Shader> MakeShader(const std::string& fragment)
{
	return Shader::Create("test", PlainVertex, "#version 330 core\nin vec2 v_UV; out vec4 color;\n" + fragment);
}

Ref<Shader> MakeFlatShader()
{
	return Shader::Create("assets/shaders/FlatColor.glsl");
}

Ref<Shader> MakeTextureShader()
{
	return Shader::Create("assets/shaders/Textured.glsl");
}

Ref<Texture2D> MakeSolidTexture(Pixel color)
{
	Ref<Texture2D> texture = Texture2D::Create(1, 1);
	texture->SetData(&color, sizeof color);
	return texture;
}

BackendTest::~BackendTest()
{
	Stop();
	EXPECT_THAT(Errors.Take(), IsEmpty());
}

TestApp& BackendTest::Start(const ApplicationSpecification& specification)
{
	Stop();
	m_App = CreateScope<TestApp>(specification);
	return *m_App;
}

Image BackendTest::Render(const std::function<void()>& draw)
{
	auto& layer = App().PushLayer<ScriptedLayer>();
	layer.Update = [&](Timestep) {
		Renderer::BeginScene(glm::mat4(1.0f));
		draw();
		Renderer::EndScene();
	};
	App().Step();
	App().PopLayer(&layer);
	return TestApp::Capture();
}

Pixel BackendTest::Shade(const Ref<Shader>& shader)
{
	const Image image = Render([&] { Renderer::Submit(shader, Quad, Everywhere); });
	return image.At(image.Width / 2, image.Height / 2);
}

bool BackendTest::StepUntil(const std::function<bool()>& condition)
{
	for (const Timer timer; timer.Elapsed() < 20.0f; App().Step())
		if (condition())
			return true;
	return false;
}

int main(int argc, char** argv)
{
	// The user's own cache stays out of it.
	setenv("XDG_CACHE_HOME", (Files::GetExecutableDirectory() / "../test-cache").c_str(), 1);
	// So do the user's unsaved edits. Each process has a folder of its own, or it would be offered another's.
	const std::filesystem::path state =
	    Files::GetExecutableDirectory() / fmt::format("../test-state/{:x}", uint64_t(UUID()));
	setenv("XDG_STATE_HOME", state.c_str(), 1);
	testing::InitGoogleMock(&argc, argv);
	const int status = RUN_ALL_TESTS();
	std::filesystem::remove_all(state);
	return status;
}

struct WarningCapture::Sink : spdlog::sinks::base_sink<std::mutex>
{
	void sink_it_(const spdlog::details::log_msg& message) override
	{
		if (message.level == spdlog::level::warn)
			Warnings.emplace_back(message.payload.begin(), message.payload.end());
	}
	void flush_() override {}

	std::vector<std::string> Warnings;
};

WarningCapture::WarningCapture() : m_Sink(CreateRef<Sink>())
{
	Log::GetLogger().sinks().push_back(m_Sink);
}

WarningCapture::~WarningCapture()
{
	std::erase(Log::GetLogger().sinks(), m_Sink);
}

std::vector<std::string> WarningCapture::Take()
{
	return std::exchange(m_Sink->Warnings, {});
}
