#include "support/EditorLayer.h"
#include "support/Support.h"

#include <csignal>

namespace fs = std::filesystem;

class Recovery : public BackendTest
{
public:
	EditorLayer& Launch()
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 480, 320);
		specification.RecoveryFolder = State;
		return Start(specification).PushLayer<EditorLayer>();
	}

	void Answer(const std::string& button) { App().Click(App().FindWidget("/" + button)); }
	void ExpectNoOffer() { EXPECT_ERROR(App().FindWidget("/Recover"), "there is no"); }
	ptrdiff_t CountCopies() const { return fs::exists(State) ? std::distance(fs::directory_iterator(State), {}) : 0; }

	fs::path State = Folder / "state";
};

ON_BOTH_BACKENDS(Recovery);

TEST_P(Recovery, EditsSurviveAKillAndSaveToTheirOwnFile)
{
	// The child runs this test again from the top, and must use the parent's folder.
	GTEST_FLAG_SET(death_test_style, "threadsafe");
	setenv("ENGINE_TEST_FOLDER", (Folder / "").c_str(), 0);
	const fs::path shared = std::getenv("ENGINE_TEST_FOLDER"), file = shared / "场景.json";
	State = shared / "state";
	const auto editAndDie = [&] {
		EditorLayer& layer = Launch();
		layer.Stage.CreateEntity("Saved").AddComponent<SpriteRendererComponent>().Texture =
		    Texture2D::Create("assets/textures/Crate.png");
		layer.Stage.Save(file);
		layer.Editor.Document.Open(file);
		layer.Add("Unsaved");
		App().Step();
		fs::remove(Folder / "");
		(void)std::raise(SIGKILL);
	};
	EXPECT_EXIT(editAndDie(), testing::KilledBySignal(SIGKILL), "");
	unsetenv("ENGINE_TEST_FOLDER");

	EditorLayer& layer = Launch();
	Answer("Recover");
	ASSERT_TRUE(layer.Stage.FindEntityByName("Unsaved"));
	EXPECT_TRUE(layer.Stage.FindEntityByName("Saved").GetComponent<SpriteRendererComponent>().Texture->IsLoaded());
	EXPECT_TRUE(layer.Editor.History.HasUnsavedEdits());
	EXPECT_THAT(Files::Read(file, 1 << 20), testing::Not(HasSubstr("Unsaved")));
	EXPECT_EQ(CountCopies(), 1);
	App().TapKeys(Key::LeftControl, Key::S);
	EXPECT_THAT(Files::Read(file, 1 << 20), HasSubstr("Unsaved"));
	EXPECT_EQ(CountCopies(), 0);
}

TEST_P(Recovery, AnErrorKeepsTheVeryLastEditUntilTheUserDiscardsIt)
{
	EditorLayer& first = Launch();
	first.Add("Early");
	App().Step();
	App().PushLayer<ScriptedLayer>().Update = [&](Timestep) {
		first.Add("Last");
		throw Error("the end");
	};
	EXPECT_ERROR(App().Step(), "the end");

	const EditorLayer& second = Launch();
	Answer("Later");
	EXPECT_EQ(second.Stage.GetEntityCount(), 0u);
	ExpectNoOffer();

	const EditorLayer& third = Launch();
	Answer("Recover");
	EXPECT_EQ(third.Stage.GetEntityCount(), 2u);

	Launch();
	Answer("Discard");
	EXPECT_EQ(CountCopies(), 0);
}

TEST_P(Recovery, ARunningEditorKeepsItsCopyToItselfAndLeavesNoneForEditsGivenUp)
{
	EditorLayer& first = Launch();
	first.Add("Mine");
	App().Step();
	ASSERT_EQ(CountCopies(), 1);
	auto& second = App().PushLayer<EditorLayer>();
	ExpectNoOffer();
	App().PopLayer(&second);
	EXPECT_EQ(CountCopies(), 1);

	first.Editor.History.Undo();
	App().Step();
	EXPECT_EQ(CountCopies(), 0);
	first.Add("Given up");
	App().GetWindow().Post<WindowCloseEvent>();
	Answer("Discard");
	EXPECT_FALSE(App().IsRunning());
	Stop();
	EXPECT_EQ(CountCopies(), 0);
}

TEST_P(Recovery, ADamagedCopyIsNamedAndAFolderThatCannotBeMadeIsNoError)
{
	Folder.Write("state/1/scene.json", "{");
	Launch();
	Answer("Recover");
	Answer("OK");
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("scene.json: parse error")));

	State = Folder.Write("file", "") / "state";
	Launch().Add("Unkept");
	App().Step();
}

TEST_P(Recovery, TheCopyLastsAsLongAsTheEditsWhenADiscardLeadsNowhere)
{
	EditorLayer& first = Launch();
	first.Add("Kept");
	first.Editor.Document.Open(Folder.Write("damaged.json", "{"));
	Answer("Discard");
	Answer("OK");
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("damaged.json")));
	EXPECT_EQ(CountCopies(), 1);
	EditorLayer& second = Launch();
	Answer("Recover");
	EXPECT_TRUE(second.Stage.FindEntityByName("Kept"));
}

TEST_P(Recovery, WhatCannotBeSavedCostsOnlyItself)
{
	struct Nameless : ScriptableEntity
	{
	};
	EditorLayer& first = Launch();
	const Entity odd = first.Stage.CreateEntity("Odd");
	odd.AddComponent<NativeScriptComponent>().Bind<Nameless>();
	odd.AddComponent<MeshComponent>(Mesh::Cube().Upload());
	odd.AddComponent<MaterialComponent>(glm::vec4(0.5f), MakeSolidTexture(Red));
	first.Add("Plain");
	EditorLayer& second = Launch();
	Answer("Recover");
	EXPECT_TRUE(second.Stage.FindEntityByName("Plain"));
	EXPECT_EQ(second.Stage.FindEntityByName("Odd").GetComponent<MaterialComponent>().Color, glm::vec4(0.5f));
}

TEST_P(Recovery, ASaveAsksIfAnotherProgramHasSavedTheFile)
{
	const fs::path file = Folder / "level.json";
	for (const bool afterACrash : {false, true})
	{
		Scene theirs;
		theirs.Save(file);
		EditorLayer* layer = &Launch();
		layer->Stage.Load(file);
		layer->Add("Mine");
		theirs.CreateEntity("Theirs");
		theirs.Save(file);
		if (afterACrash)
		{
			layer = &Launch();
			Answer("Recover");
		}
		App().TapKeys(Key::LeftControl, Key::S);
		Answer("Cancel");
		EXPECT_THAT(Files::Read(file, 1 << 20), HasSubstr("Theirs"));
		App().TapKeys(Key::LeftControl, Key::S);
		Answer("Replace");
		EXPECT_THAT(Files::Read(file, 1 << 20), HasSubstr("Mine"));
		layer->Add("More");
		App().TapKeys(Key::LeftControl, Key::S);
		EXPECT_THAT(Files::Read(file, 1 << 20), HasSubstr("More")) << "its own save is no reason to ask";
	}
}

TEST_P(Recovery, TheEditorFollowsALoadByCodeAndKeepsTheEditsFromBeforeIt)
{
	for (const char* name : {"one", "two"})
	{
		Scene level;
		level.CreateEntityWithUUID(1, name);
		level.Save(Folder / name);
	}
	const std::string one = Files::Read(Folder / "one", 1 << 20);
	EditorLayer& layer = Launch();
	layer.Editor.Document.Open(Folder / "one");
	layer.Add("Unsaved");
	layer.Stage.Load(Folder / "two");
	App().TapKeys(Key::LeftControl, Key::Z);
	EXPECT_EQ(layer.Stage.GetEntityCount(), 1u);
	layer.Add("Second");
	App().TapKeys(Key::LeftControl, Key::S);
	EXPECT_EQ(Files::Read(Folder / "one", 1 << 20), one);
	EXPECT_THAT(Files::Read(Folder / "two", 1 << 20), HasSubstr("Second"));
	EXPECT_EQ(CountCopies(), 1);

	App().Resize(1200, 500);
	App().Click(App().FindWidget("Set aside/Go back to them"));
	App().TapKeys(Key::LeftControl, Key::S);
	EXPECT_THAT(Files::Read(Folder / "one", 1 << 20), HasSubstr("Unsaved"));
	EXPECT_EQ(CountCopies(), 0);
}

TEST_P(Recovery, TestsAndHeadlessRunsHaveNoFolder)
{
	EXPECT_EQ(App().GetSpecification().RecoveryFolder, "");
	EXPECT_EQ(Start({.Api = GetParam(), .Headless = true}).GetSpecification().RecoveryFolder, std::nullopt);
}
