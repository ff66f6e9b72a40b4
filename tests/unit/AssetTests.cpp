#include "support/ModelFiles.h"
#include "support/SceneFileTest.h"

namespace fs = std::filesystem;

class SceneAssets : public SceneFileTest
{
public:
	~SceneAssets() override { fs::current_path(m_Start); }

	void WritePicture(const fs::path& name, uint32_t width = 1) const
	{
		fs::create_directories((Folder / name).parent_path());
		SavePng({width, 1, std::vector(width, Red)}, Folder / name);
	}
	void AddSprite(const fs::path& picture)
	{
		Loaded.CreateEntity().AddComponent<SpriteRendererComponent>().Texture = Texture2D::Create(picture);
	}
	static const Ref<Texture2D>& GetPicture(Scene& scene)
	{
		return scene.GetFirstRoot().GetComponent<SpriteRendererComponent>().Texture;
	}

private:
	fs::path m_Start = fs::current_path();
};

TEST_F(SceneAssets, AFileIsLoadedOnceForAllScenesAndGoesWithTheLast)
{
	WritePicture("a.png");
	AddSprite(Folder / "a.png");
	Loaded.AddModel(*Model::Create(Folder.Write("ball.obj", ToObj(Mesh::Sphere()))));
	const auto getMesh = [](Scene& scene) { return scene.ListTree().back().GetComponent<MeshComponent>().Mesh.get(); };
	const VertexArray* const mesh = getMesh(Loaded);
	Reopen();
	fs::create_directory_symlink(Folder / "", Folder / "link");
	auto other = CreateScope<Scene>();
	other->Load(Folder / "link/scene.json");
	EXPECT_EQ(GetPicture(*other), GetPicture(Loaded));
	EXPECT_EQ(Assets::Get<Texture2D>(Folder / "a.png"), GetPicture(Loaded));
	other->Instantiate(Folder / "scene.json");
	EXPECT_EQ(getMesh(*other), mesh);
	EXPECT_NE(Model::Load(Folder / "ball.obj")->GetParts()[0].Mesh.get(), mesh);

	const std::weak_ptr<Texture2D> watched = GetPicture(Loaded);
	other.reset();
	Loaded.Clear();
	EXPECT_TRUE(watched.expired());
}

TEST_F(SceneAssets, TheCacheNeverGivesWhatTheFileDoesNotSay)
{
	WritePicture("a.png");
	AddSprite(Folder / "a.png");
	Reopen();
	WritePicture("a.png", 40);
	Reopen();
	EXPECT_EQ(GetPicture(Loaded)->GetWidth(), 40u);
	GetPicture(Loaded)->SetWrap(TextureWrap::ClampToEdge);
	Loaded.Load(Folder / "scene.json");
	EXPECT_EQ(GetPicture(Loaded)->GetSpecification().Wrap, TextureWrap::Repeat);

	const fs::path model = Folder.Write("a.obj", "mtllib a.mtl\nusemtl paint\n" + ToObj(Mesh::Cube()));
	Folder.Write("a.mtl", "newmtl paint\nKd 1 0 0\n");
	const Ref<Model> red = Model::Create(model);
	Folder.Write("a.mtl", "newmtl paint\nKd 0.0 1.0 0.0\n");
	EXPECT_THAT(Model::Create(model)->GetParts()[0].Material.BaseColor, IsNear(glm::vec4(0, 1, 0, 1), 1e-4));
}

TEST_F(SceneAssets, TheyAreFoundAfterAChangeOfDirectoryAndAMoveWhereverTheFolderIsLinked)
{
	for (const bool linked : {false, true})
	{
		const fs::path project = Folder / (linked ? "linked" : "plain"),
		               moved = Folder / "far/away" / project.filename();
		fs::create_directories(project / "levels");
		WritePicture(linked ? "art/a.png" : "plain/assets/a.png");
		if (linked)
			fs::create_directory_symlink(Folder / "art", project / "assets");
		fs::current_path(project);
		Loaded.Clear();
		AddSprite("assets/a.png");
		fs::current_path(Folder / "");
		Loaded.Save(project / "levels/one.json");
		EXPECT_THAT(Read(project / "levels/one.json"), HasSubstr(R"("file": "assets/a.png")"));

		fs::create_directories(moved.parent_path());
		fs::rename(project, moved);
		Loaded.Load(moved / "levels/one.json");
		EXPECT_TRUE(GetPicture(Loaded)->IsLoaded());
		EXPECT_EQ(GetPicture(Loaded)->GetFullPath(), moved / "assets/a.png");
	}
}

TEST_F(SceneAssets, OneThatIsMissingKeepsItsNameAndItsPlace)
{
	const ErrorCapture missing(true);
	Loaded.Load(Folder.Write("art/levels/one.json",
	                         Wrap(R"({"id": "1", "components": {"Sprite": {"Texture": "art/a.png"}}})")));
	EXPECT_EQ(GetPicture(Loaded)->GetFullPath(), Folder / "art/a.png");
	EXPECT_THAT(Save("art/two.json"), HasSubstr(R"("art/a.png")"));
}

TEST_F(SceneAssets, AFileOfTheSameNameBesideTheSceneIsNotTakenForOne)
{
	WritePicture("a.png", 2);
	WritePicture("levels/a.png", 3);
	fs::current_path(Folder / "");
	AddSprite("a.png");
	Save("levels/one.json");
	Loaded.Load("levels/one.json");
	EXPECT_EQ(GetPicture(Loaded)->GetWidth(), 2u);
}

TEST_F(SceneAssets, OneThatWasClearedStaysCleared)
{
	struct Decal
	{
		Ref<Texture2D> Picture = Assets::Get<Texture2D>("assets/textures/Crate.png");
	};
	RegisterComponent<Decal>("Decal", [](Decal& decal, Fields& fields) { fields("Picture", decal.Picture); });
	Loaded.CreateEntity().AddComponent<Decal>().Picture = nullptr;
	Loaded.GetFirstRoot().AddComponent<MeshComponent>(nullptr);
	Reopen();
	EXPECT_FALSE(Loaded.GetFirstRoot().GetComponent<Decal>().Picture);
	EXPECT_FALSE(Loaded.GetFirstRoot().GetComponent<MeshComponent>().Mesh);
}
