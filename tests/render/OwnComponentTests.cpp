// A new kind of component, whole, in this one file.
#include "support/EditorLayer.h"
#include "support/Support.h"

namespace {

struct Pennant
{
	glm::vec4 Color{1.0f, 0.0f, 0.0f, 1.0f};
	float Length = 2.0f;
};

void RegisterPennant()
{
	RegisterComponent<Pennant>(
	    "Pennant",
	    [](Pennant& pennant, Fields& fields) {
		    fields.Color("Color", pennant.Color);
		    fields({"Length", "How long"}, pennant.Length);
	    },
	    {.Label = "Flag",
	     .Draw =
	         [](const Pennant& pennant, const glm::mat4& world) {
		         Renderer2D::DrawQuad(world * Scale({pennant.Length, 1.0f, 1.0f}), pennant.Color);
	         },
	     .Measure =
	         [](const Pennant& pennant) {
		         return Bounds{{-pennant.Length / 2.0f, -0.5f, 0.0f}, {pennant.Length / 2.0f, 0.5f, 0.0f}};
	         },
	     .CreateAt = Transform{{0.0f, 1.0f, 0.0f}}});
}

}

using OwnComponent = BackendTest;
ON_BOTH_BACKENDS(OwnComponent);

TEST_P(OwnComponent, IsCreatedDrawnPickedEditedUndoneAndSaved)
{
	RegisterPennant();
	auto& layer = Start(1000, 600).PushLayer<EditorLayer>();
	App().Step();
	const glm::vec2 tip = layer.Editor.GetCamera().WorldToScreenPoint({-2.0f, 1.0f, 0.0f}, {1000, 600}).value();
	const auto showsAtTip = [&] {
		App().Step();
		return TestApp::Capture().At(uint32_t(tip.x), uint32_t(tip.y)) == Red;
	};
	App().Click(App().FindWidget("Hierarchy/Create"));
	App().Click(App().FindWidget("/##Flag"));
	EXPECT_FALSE(showsAtTip());
	App().EnterText("Properties/Pennant/##How long", U"6");
	EXPECT_TRUE(showsAtTip());
	App().TapKeys(Key::LeftControl, Key::Z);
	EXPECT_FALSE(showsAtTip());
	App().TapKeys(Key::LeftControl, Key::Y);

	layer.Stage.Save(Folder / "flag.json");
	layer.Stage.Load(Folder / "flag.json");
	EXPECT_TRUE(showsAtTip());
	App().Click(tip);
	ASSERT_TRUE(layer.Editor.Selected);
	EXPECT_EQ(layer.Editor.Selected.GetWorldBounds().Max, glm::vec3(3.0f, 1.5f, 0.0f));
}

TEST_P(OwnComponent, OneThatDrawsNothingIsShownAndPickedByItsIcon)
{
	struct Spawn
	{
	};
	RegisterComponent<Spawn>("Spawn", {}, {.Icon = [](const Spawn&) { return EditorIcon{{1.0f, 0.0f, 0.0f}, "S"}; }});
	auto& layer = Start(1000, 600).PushLayer<EditorLayer>();
	const Entity spawn = layer.Stage.CreateEntity();
	App().Step(2);
	const Image without = Crop(TestApp::Capture(), 490, 290, 20, 20);
	spawn.AddComponent<Spawn>();
	App().Step();
	EXPECT_GT(CountDifferences(Crop(TestApp::Capture(), 490, 290, 20, 20), without, 100), 10u);
	App().Click({505, 303});
	EXPECT_EQ(layer.Editor.Selected, spawn);
}
