#include "support/SandboxTest.h"

/// It plays as a person would, from the pixels.
class Games : public SandboxTest
{
public:
	static constexpr Pixel Winning{51, 255, 153, 255}, Losing{255, 51, 102, 255}, Paddle{224, 230, 245, 255};

	/// The middle of the pixels of a colour, in the field's lowest part.
	static std::optional<float> FindX(Pixel color, uint32_t fromY = 120)
	{
		const Image image = TestApp::Capture();
		const auto* pixels = reinterpret_cast<const uint32_t*>(image.Pixels.data());
		const auto wanted = std::bit_cast<uint32_t>(color);
		size_t sum = 0, count = 0;
		for (size_t i = size_t(fromY) * image.Width, end = image.Pixels.size(); i < end; i++)
			if (pixels[i] == wanted)
			{
				sum += i % image.Width;
				count++;
			}
		return count > 0 ? std::optional(float(sum) / float(count)) : std::nullopt;
	}

	static bool Shows(Pixel color) { return CountPixels(TestApp::Capture(), color) > 30; }
};

ON_BOTH_BACKENDS(Games);

TEST_P(Games, BothScenesAgreeAcrossBackends)
{
	for (const char* scene : {"2d", "breakout"})
	{
		std::array<Image, 2> images;
		for (const Backend backend : {GetParam(), GetOther(GetParam())})
		{
			Open(scene, false, 0.25);
			App().SetBackend(backend);
			App().Step(4);
			images[size_t(backend)] = TestApp::Capture();
		}
		EXPECT_GT(Renderer::GetStats().Submits, 100u);
		EXPECT_EQ(CountDisagreements(images[0], images[1]), 0u) << scene;
	}
}

TEST_P(Games, BreakoutIsWonWithTheMouse)
{
	Open("breakout", false, 1.0 / 20.0, 200, 220);
	App().Click({100, 100});
	App().Click({100, 100});
	Random random(6);
	for (int frame = 0; frame < 20 * 600 && (frame % 50 != 0 || !(Shows(Winning) || Shows(Losing))); frame++)
	{
		if (const auto ball = FindX(White, 170))
			App().MoveMouse({*ball + random.Between(-5, 5), 100});
		if (frame % 100 == 99 && !Shows(Winning) && !Shows(Losing))
			App().TapKey(Key::Space);
		App().Step();
	}
	ASSERT_TRUE(Shows(Winning));
	App().TapKey(Key::R);
	EXPECT_FALSE(Shows(Winning));
}

TEST_P(Games, BreakoutIsLostWithKeysAndAGamepad)
{
	Open("breakout", false, 0.1, 200, 220);
	const float middle = FindX(Paddle, 190).value();
	App().TapKey(Key::Right, 2);
	EXPECT_NEAR(FindX(Paddle, 190).value() - middle, 1.8f * 220 / 10.4f, 1.0f);
	GamepadState& pad = App().GetGamepad() = {.Connected = true, .Axes = {-1.0f}};
	for (int frame = 0; frame < 3000 && !Shows(Losing); frame++)
	{
		pad.Buttons = frame % 2;
		App().Step();
	}
	EXPECT_TRUE(Shows(Losing));
	EXPECT_LT(FindX(Paddle, 190).value(), 33.0f);
	App().TapKey(Key::Space);
	EXPECT_FALSE(Shows(Losing));
}
