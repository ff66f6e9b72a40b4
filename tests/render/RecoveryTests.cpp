#include "support/Support.h"

#include <csignal>

namespace fs = std::filesystem;

namespace {

struct EditorLayer : Layer
{
	void OnEvent(Event& event) override { Editor.OnEvent(event); }
	void OnImGuiRender() override { Editor.OnImGuiRender(); }
	void Add(const char* name) { Editor.History.NoteCreated(Stage.CreateEntity(name)); }

	Scene Stage;
	SceneEditor Editor{Stage};
};

}

class Recovery : public BackendTest
{
public:
	EditorLayer& Launch()
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 320, 200);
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

TEST_P(Recovery, TestsAndHeadlessRunsHaveNoFolder)
{
	EXPECT_EQ(App().GetSpecification().RecoveryFolder, "");
	EXPECT_EQ(Start({.Api = GetParam(), .Headless = true}).GetSpecification().RecoveryFolder, std::nullopt);
}
