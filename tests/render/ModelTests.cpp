#include "support/LitTest.h"
#include "support/ModelFiles.h"
#include "support/SandboxTest.h"

namespace {

using nlohmann::json;

/// Red and green above, blue and white below.
std::string MakeCornersPng(const TempFolder& folder, const std::string& name)
{
	SavePng({2, 2, {Red, Green, Blue, White}}, folder / name);
	return Files::Read(folder / name, 1 << 20);
}

/// A material that shows its colour as it is.
json MakeUnlit(GltfWriter& file, json values)
{
	file.Json["extensionsUsed"] = {"KHR_materials_unlit", "KHR_texture_transform"};
	return file.Add("materials", {{"name", "Paint"},
	                              {"pbrMetallicRoughness", std::move(values)},
	                              {"extensions", {{"KHR_materials_unlit", json::object()}}}});
}

json AddTexture(GltfWriter& file, json image)
{
	return {{"index", file.Add("textures", {{"source", file.Add("images", std::move(image))},
	                                        {"sampler", file.Add("samplers", {{"magFilter", 9728}})}})}};
}

json AddEmbeddedTexture(GltfWriter& file, const std::string& png)
{
	return AddTexture(file, {{"bufferView", file.AddView(png)}, {"mimeType", "image/png"}});
}

GltfWriter MakeQuadFile(const std::function<void(GltfWriter&, json&)>& change = {})
{
	GltfWriter file;
	json primitive = file.MakePrimitive(Mesh::Quad());
	if (change)
		change(file, primitive);
	file.AddObject(primitive);
	return file;
}

}

class Models : public LitTest
{
public:
	Ref<Model> Load(const GltfWriter& file) { return Model::Load(Folder.Write("模型 1.glb", file.ToGlb())); }
	Image Draw(const Ref<Model>& model)
	{
		return Light([&] { model->Submit(Lit); });
	}
	std::array<Pixel, 4> ReadCorners(const Ref<Model>& model)
	{
		const Image image = Draw(model);
		return {image.At(24, 24), image.At(40, 24), image.At(24, 40), image.At(40, 40)};
	}
	Image Draw(Scene& scene)
	{
		return Render([&] {
			Renderer::EndScene();
			scene.Render(View);
			Renderer::BeginScene(View);
		});
	}

	const std::string Png = MakeCornersPng(Folder, "纹理 a.png");
};
ON_BOTH_BACKENDS(Models);

TEST_P(Models, TexturesAreUprightFromEachFormat)
{
	const auto corners = ElementsAre(Red, Green, Blue, White);
	EXPECT_THAT(ReadCorners(Load(MakeQuadFile([&](GltfWriter& file, json& primitive) {
		            primitive["material"] = MakeUnlit(file, {{"baseColorTexture", AddEmbeddedTexture(file, Png)}});
	            }))),
	            corners);

	const GltfWriter separate = MakeQuadFile([&](GltfWriter& file, json& primitive) {
		primitive["material"] =
		    MakeUnlit(file, {{"baseColorTexture", AddTexture(file, {{"uri", "../%E7%BA%B9%E7%90%86%20a.png"}})}});
	});
	Folder.Write("sub/100% data.bin", separate.GetBinary());
	EXPECT_THAT(
	    ReadCorners(Model::Load(Folder.Write("sub/Quad.GLTF", "\xEF\xBB\xBF" + separate.ToGltf("100%25%20data.bin")))),
	    corners);

	Folder.Write("my paint.mtl", "newmtl Paint\r\nKd 0.8 0.8 0.8\r\nmap_Kd C:\\Users\\Artist\\纹理 a.png\r\n");
	const Ref<Model> obj =
	    Model::Load(Folder.Write("quad.obj", "\xEF\xBB\xBFmtllib my paint.mtl\nusemtl Paint\n" + ToObj(Mesh::Quad())));
	obj->GetParts()[0].Material.Unlit = true;
	obj->GetParts()[0].Material.BaseColorMap->SetFilter(TextureFilter::Nearest, TextureFilter::Nearest);
	EXPECT_THAT(ReadCorners(obj), corners);
	EXPECT_EQ(obj->GetParts()[0].Mesh->GetVertexBuffers()[0]->GetVertexCount(), 4u);
}

TEST_P(Models, TexturesFollowTheirUVSetAndTransform)
{
	// The extension's matrix takes (u, v) to (v, 1 - u) here.
	EXPECT_THAT(
	    ReadCorners(Load(MakeQuadFile([&](GltfWriter& file, json& primitive) {
		    json texture = AddEmbeddedTexture(file, Png);
		    primitive["attributes"]["TEXCOORD_1"] = primitive["attributes"]["TEXCOORD_0"];
		    primitive["attributes"]["TEXCOORD_0"] = file.AddAccessor(std::vector(4, glm::vec2(0.0f)), "VEC2");
		    texture["texCoord"] = 1;
		    texture["extensions"]["KHR_texture_transform"] = {{"offset", {0, 1}}, {"rotation", glm::half_pi<double>()}};
		    primitive["material"] = MakeUnlit(file, {{"baseColorTexture", texture}});
	    }))),
	    ElementsAre(Blue, Red, White, Green));
	EXPECT_THAT(ReadCorners(Load(MakeQuadFile([&](GltfWriter& file, json& primitive) {
		            json texture = AddEmbeddedTexture(file, Png);
		            texture["extensions"]["KHR_texture_transform"] = {{"offset", {0.5, 0.1}}, {"scale", {0.4, 0.3}}};
		            primitive["material"] = MakeUnlit(file, {{"baseColorTexture", texture}});
	            }))),
	            testing::Each(Green));
}

TEST_P(Models, EveryMaterialValueArrives)
{
	const Ref<Model> model = Load(MakeQuadFile([&](GltfWriter& file, json& primitive) {
		json material =
		    R"({"name": "All", "pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.4, 0.6, 0.8], "metallicFactor": 0.3, "roughnessFactor": 0.7},
			"emissiveFactor": [0, 0.5, 1], "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
			"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}})"_json;
		const json texture = AddEmbeddedTexture(file, Png);
		for (const char* map :
		     {"/pbrMetallicRoughness/baseColorTexture", "/pbrMetallicRoughness/metallicRoughnessTexture",
		      "/normalTexture", "/occlusionTexture", "/emissiveTexture"})
			material[json::json_pointer(map)] = texture;
		material["normalTexture"]["scale"] = 1.5;
		material["occlusionTexture"].update({{"strength", 0.6}, {"texCoord", 1}});
		primitive["material"] = file.Add("materials", material);
		primitive["attributes"]["TEXCOORD_1"] = file.AddAccessor(std::vector(4, glm::vec2(0.25f)), "VEC2");
		primitive["attributes"]["TANGENT"] = file.AddAccessor(std::vector(4, glm::vec4(0, 1, 0, -1)), "VEC4");
	}));
	const auto& [mesh, material, placement, node, name] = model->GetParts().at(0);
	EXPECT_THAT(Decode(material.BaseColor), IsNear(glm::vec3(0.2f, 0.4f, 0.6f), 1e-5));
	EXPECT_THAT(Decode(material.Emissive), IsNear(glm::vec3(0.0f, 0.5f, 1.0f), 1e-5));
	EXPECT_THAT((std::array{material.BaseColor.a, material.Metallic, material.Roughness, material.EmissiveStrength,
	                        material.NormalScale, material.OcclusionStrength, material.AlphaCutoff}),
	            ElementsAre(0.8f, 0.3f, 0.7f, 4.0f, 1.5f, 0.6f, 0.25f));
	EXPECT_TRUE(material.Alpha == AlphaMode::Mask && material.DoubleSided && !material.Unlit);
	ASSERT_TRUE(material.BaseColorMap && material.NormalMap);
	EXPECT_EQ(material.BaseColorMap->GetSpecification().Format, ImageFormat::SRGBA8);
	EXPECT_EQ(material.NormalMap->GetSpecification().Format, ImageFormat::RGBA8);
	EXPECT_EQ(material.EmissiveMap, material.BaseColorMap);
	EXPECT_THAT((std::array{material.MetallicRoughnessMap, material.OcclusionMap}), testing::Each(material.NormalMap));
	ASSERT_EQ(mesh->GetVertexBuffers().size(), 3u);
	EXPECT_EQ(*reinterpret_cast<const glm::vec4*>(mesh->GetVertexBuffers()[1]->GetBytes().data()),
	          glm::vec4(0, 1, 0, -1));
	EXPECT_EQ(*reinterpret_cast<const glm::vec2*>(mesh->GetVertexBuffers()[2]->GetBytes().data()),
	          glm::vec2(0.25f, 0.75f));
	EXPECT_NE(Draw(model).At(40, 40), Black);
}

TEST_P(Models, VertexColoursShowAndMissingNormalsAreFlat)
{
	EXPECT_THAT(Draw(Load(MakeQuadFile([&](GltfWriter& file, json& primitive) {
		            primitive["attributes"]["COLOR_0"] =
		                file.AddAccessor(std::vector(4, glm::vec3(0.5f, 0.2f, 1.0f)), "VEC3");
		            primitive["material"] = MakeUnlit(file, {{"baseColorFactor", {1, 1, 0.5, 1}}});
	            }))).At(32, 32),
	            IsNear(Encode({0.5, 0.2, 0.5}), 1));

	const auto drawCube = [&](bool withNormals) {
		GltfWriter file;
		json primitive = file.MakePrimitive(Mesh::Cube());
		if (!withNormals)
			primitive["attributes"].erase("NORMAL");
		file.AddObject(primitive);
		return Light([&] {
			Lit.AddLight(DirectionalLight(), {-0.3f, -0.5f, -1.0f});
			Load(file)->Submit(Lit, RotateX(0.5f) * RotateY(0.6f));
		});
	};
	EXPECT_NE(drawCube(true).At(32, 32), Black);
	EXPECT_EQ(CountDifferences(drawCube(false), drawCube(true), 1), 0u);

	for (const char* face : {"f 1 2 3\n", "vn 1 0 0\nf 1//1 2//1 3//1\n", "vn 0 0 -1\nf 1//1 2//1 3//1\n"})
	{
		const Ref<Model> model = Model::Load(Folder.Write("a.obj", std::string("v 0 0 0\nv 1 0 0\nv 0 1 0\n") + face));
		const auto bytes = model->GetParts()[0].Mesh->GetVertexBuffers()[0]->GetBytes();
		EXPECT_EQ(reinterpret_cast<const MeshVertex*>(bytes.data())->Normal, glm::vec3(0, 0, 1)) << face;
	}
}

TEST_P(Models, NodesPlaceMeshesAndBecomeEntitiesThatAFileKeeps)
{
	GltfWriter file;
	json left = file.MakePrimitive(Mesh::Quad());
	MeshData shifted = Mesh::Quad();
	for (MeshVertex& vertex : shifted.Vertices)
		vertex.Position.x += 1.0f;
	json right = file.MakePrimitive(shifted);
	left["material"] = MakeUnlit(file, {{"baseColorFactor", {1, 0, 1, 1}}});
	right["material"] = MakeUnlit(file, {{"baseColorTexture", AddEmbeddedTexture(file, Png)}});
	file.Add("meshes", {{"name", "Pair"}, {"primitives", {left, right}}});
	file.Json["nodes"] =
	    R"([{"name": "Parent", "scale": [0.5, 0.5, 0.5], "translation": [0, 0.5, 0], "mesh": 0, "children": [1, 2]},
		{"name": "Mirrored", "scale": [-1, 1, 1], "translation": [0, -2, 0], "mesh": 0}, {"name": "Empty"}])"_json;
	file.Json["scenes"][0]["nodes"] = {0};
	const Ref<Model> model = Load(file);
	const Image direct = Draw(model);
	EXPECT_THAT((std::array{At(direct, {0, 0.5f, 0}), At(direct, {0.6f, 0.6f, 0}), At(direct, {0, -0.5f, 0}),
	                        At(direct, {-0.6f, -0.4f, 0})}),
	            ElementsAre(Magenta, Green, Magenta, Green));
	EXPECT_EQ(model->GetBounds().Min, glm::vec3(-0.75f, -0.75f, 0.0f));

	Scene scene;
	EXPECT_EQ(scene.AddModel(*model).GetName(), "模型 1");
	EXPECT_EQ(scene.FindEntityByName("Mirrored").GetParent().GetName(), "Parent");
	EXPECT_EQ(scene.GetEntityCount(), 7u);
	EXPECT_EQ(CountDifferences(Draw(scene), direct), 0u);

	const Entity lights = scene.CreateEntity("Lights");
	lights.AddComponent<DirectionalLight>(glm::vec3(0.1f), 1.5f, false, 0.2f, 7.0f);
	lights.AddComponent<PointLight>(glm::vec3(0.2f), 2.5f, 3.5f);
	lights.AddComponent<SpotLight>(glm::vec3(0.3f), 4.5f, 5.5f, 6.5f, 7.5f);
	lights.AddComponent<Sky>(Surroundings);
	scene.Save(Folder / "saved.json");
	const std::string saved = Files::Read(Folder / "saved.json", 1 << 20);
	const auto reopenAndSave = [&] {
		scene.Load(Folder / "saved.json");
		scene.Save(Folder / "again.json");
		return Files::Read(Folder / "again.json", 1 << 20);
	};
	EXPECT_EQ(reopenAndSave(), saved);
	EXPECT_EQ(scene.FindEntityByName("Lights").GetComponent<SpotLight>().OuterAngle, 7.5f);
	EXPECT_EQ(scene.FindEntityByName("Lights").GetComponent<Sky>().Tones, ToneMapping::None);
	EXPECT_EQ(CountDifferences(Draw(scene), direct), 0u);

	EXPECT_THAT(saved, testing::Not(HasSubstr("filters"))) << "an unchanged texture follows its model";

	std::filesystem::remove(model->GetPath());
	EXPECT_EQ(reopenAndSave(), saved) << "a missing model is not forgotten";
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("模型 1.glb")));
}

TEST_P(Models, ASkinnedMeshIsWhereItsJointsRest)
{
	GltfWriter file = MakeQuadFile([&](GltfWriter& writer, json& primitive) {
		primitive["attributes"]["JOINTS_0"] =
		    writer.AddAccessor(std::vector(4, glm::u8vec4(0, 1, 0, 0)), "VEC4", GltfWriter::UnsignedByte);
		primitive["attributes"]["WEIGHTS_0"] =
		    writer.AddAccessor(std::vector(4, glm::vec4(0.75f, 0.25f, 0, 0)), "VEC4");
	});
	file.Json["nodes"][0].update({{"name", "Arm"}, {"skin", 0}, {"translation", {50, 50, 50}}});
	file.Add("nodes", {{"name", "Arm"}, {"translation", {4, 0, 0}}, {"children", {2}}});
	file.Add("nodes", {{"translation", {0, 9, 0}}});
	file.Json["scenes"][0]["nodes"].push_back(1);
	file.Add("skins",
	         {{"joints", {1, 2}},
	          {"inverseBindMatrices", file.AddAccessor(std::vector{glm::mat4(1.0f), Translate({0, -1, 0})}, "MAT4")}});
	EXPECT_THAT(Load(file)->GetBounds().GetCenter(), IsNear(glm::vec3(4.0f, 2.0f, 0.0f), 1e-5));
}

TEST_P(Models, SkinsMayShareNamesBeMirroredAndLackMatrices)
{
	GltfWriter file;
	const json paint = MakeUnlit(file, {{"baseColorFactor", {1, 0, 0, 1}}});
	for (const int side : {-1, 1})
	{
		json primitive = file.MakePrimitive(Mesh::Quad());
		primitive["material"] = paint;
		primitive["attributes"]["JOINTS_0"] =
		    file.AddAccessor(std::vector(4, glm::u8vec4(0)), "VEC4", GltfWriter::UnsignedByte);
		primitive["attributes"]["WEIGHTS_0"] =
		    file.AddAccessor(std::vector(4, glm::u8vec4(255, 0, 0, 0)), "VEC4", GltfWriter::UnsignedByte);
		file.Json["accessors"].back()["normalized"] = true;
		const size_t joint =
		    file.Add("nodes", {{"name", "Hips"}, {"translation", {side * 0.5, 0, 0}}, {"scale", {side * 0.5, 1, 1}}});
		file.AddObject(primitive, {{"skin", file.Add("skins", {{"joints", {joint}}})}});
	}
	file.Json.erase("scenes");
	const Image image = Draw(Load(file));
	EXPECT_THAT((std::array{image.At(16, 32), image.At(32, 32), image.At(48, 32)}), ElementsAre(Red, Black, Red));
}

TEST_P(Models, RarerGltfFormsGiveThePlainPicture)
{
	GltfWriter file = MakeQuadFile([&](GltfWriter& writer, json& primitive) {
		primitive["material"] = MakeUnlit(writer, {{"baseColorTexture", AddEmbeddedTexture(writer, Png)}});
		writer.Json["materials"][0]["alphaMode"] = "MASK";
		writer.Json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"]
		           ["texCoord"] = 1;
		primitive["attributes"]["TEXCOORD_0"] = writer.AddAccessor(std::vector(4, glm::vec2(0.0f)), "VEC2");
		primitive["attributes"]["TEXCOORD_1"] =
		    writer.AddAccessor(std::vector<glm::u16vec2>{{0, 65535}, {65535, 65535}, {0, 0}, {65535, 0}}, "VEC2",
		                       GltfWriter::UnsignedShort);
		writer.Json["accessors"].back()["normalized"] = true;
		primitive["attributes"]["COLOR_0"] = writer.AddAccessor(std::vector(4, glm::vec3(1.0f)), "VEC3");
		primitive["targets"][0]["POSITION"] =
		    writer.Add("accessors", {{"count", 4}, {"type", "VEC3"}, {"componentType", GltfWriter::Float}});
	});
	file.Json["meshes"][0]["primitives"].push_back({{"attributes", json::object()}});
	EXPECT_THAT(ReadCorners(Load(file)), ElementsAre(Red, Green, Blue, White));

	// The floats 0 0 0, 1 0 0 and 0 1 0.
	const Ref<Model> embedded = Model::Load(Folder.Write(
	    "a.gltf",
	    R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
	"accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
	"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})"));
	EXPECT_EQ(embedded->GetBounds().Max, glm::vec3(1, 1, 0));
}

TEST_P(Models, ObjFilesOfScannersAndOldToolsLoadAndAreKept)
{
	Folder.Write("a.mtl", "newmtl Plain\nKd 1 1 1\n");
	Folder.Write("b.mtl", "newmtl Gr\xFCn\nd 1\nTr 1.0\nmap_Kd -s 0.1 0.1 -clamp off \"纹理 a.png\" -o 0.7 0.7  \n");
	const Ref<Model> model = Model::Load(Folder.Write(
	    "a.obj", "mtllib a.mtl b.mtl\nv -1 -1 0 255 0 0\nv .0 -1 0 255 0 0\nv .0 1 0 255 0 0\nv 1 -1 0 255 255 255\n"
	             "v 0 -1 0 255 255 255\nv 0 1 0 255 255 255\nvt 0.5 0.5\no W\xFCrfel\nusemtl Plain\nf 1 2 3 # Left\no "
	             "W\xE4rfel\nusemtl Gr\xFCn\nf 4/1 5/1 6/1\n"));
	for (ModelPart& part : model->GetParts())
		part.Material.Unlit = true;
	Scene scene;
	scene.AddModel(*model);
	scene.Save(Folder / "saved.json");
	scene.Load(Folder / "saved.json");
	const Image image = Draw(scene);
	EXPECT_EQ(image.At(24, 56), Red);
	EXPECT_THAT(image.At(40, 56), IsNear(Green, 2));
}

TEST_P(Models, ASceneKeepsAChangeToATexturesSampling)
{
	SavePng({1, 1, {Red}}, Folder / "red.png");
	Scene scene;
	scene.AddModel(*Load(MakeQuadFile([&](GltfWriter& file, json& primitive) {
		primitive["material"] = MakeUnlit(file, {{"baseColorTexture", AddTexture(file, {{"uri", "red.png"}})}});
	})));
	const auto findMap = [&] {
		Ref<Texture2D> map;
		scene.Each<StandardMaterial>([&](Entity, StandardMaterial& material) { map = material.BaseColorMap; });
		return map;
	};
	findMap()->SetFilter(TextureFilter::Linear, TextureFilter::Nearest);
	findMap()->SetWrap(TextureWrap::ClampToBorder);
	scene.Save(Folder / "saved.json");
	scene.Clear();
	scene.Load(Folder / "saved.json");
	const TextureSpecification loaded = findMap()->GetSpecification();
	EXPECT_EQ(std::tuple(loaded.MinFilter, loaded.MagFilter, loaded.Wrap),
	          std::tuple(TextureFilter::Linear, TextureFilter::Nearest, TextureWrap::ClampToBorder));
}

TEST_P(Models, AMissingTextureOrMaterialFileIsNamed)
{
	ApplicationSpecification withoutBanner = TestApp::MakeSpecification(GetParam(), 64, 64);
	withoutBanner.UI = false;
	Start(withoutBanner);
	const Ref<Model> model = Load(MakeQuadFile([&](GltfWriter& file, json& primitive) {
		primitive["material"] = MakeUnlit(file, {{"baseColorTexture", AddTexture(file, {{"uri", "gone.png"}})}});
	}));
	EXPECT_GT(CountPixels(Draw(model), Magenta), 100u);
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("gone.png")));
	EXPECT_TRUE(Model::Load(Folder.Write("a.obj", "mtllib gone.mtl\n" + ToObj(Mesh::Quad())))->IsLoaded());
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("gone.mtl")));
	EXPECT_EQ(Draw(Model::Create(Folder / "gone.glb")).At(32, 32), Magenta);
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("gone.glb")));
}

TEST_P(Models, BadFilesAreRefusedByName)
{
	const GltfWriter good = MakeQuadFile();
	const auto refuse = [&](const char* name, const std::string& bytes, const char* cause) {
		EXPECT_THAT([&] { Model::Load(Folder.Write(name, bytes)); },
		            testing::ThrowsMessage<Error>(AllOf(HasSubstr(name), HasSubstr(cause))));
	};
	const auto refuseChanged = [&](const char* pointer, const json& value, const char* cause) {
		GltfWriter file = good;
		file.Json[json::json_pointer(pointer)] = value;
		refuse("changed.glb", file.ToGlb(), cause);
	};
	for (size_t length = 1; length < good.ToGlb().size(); length += 37)
		refuse("cut.glb", good.ToGlb().substr(0, length), "cut short");
	refuse("cut.gltf", good.ToGltf("a.bin").substr(0, 200), "cut short");
	refuse("alone.gltf", good.ToGltf("a.bin"), "a.bin cannot be read");
	Folder.Write("a.bin", good.GetBinary().substr(0, 50));
	refuse("short.gltf", good.ToGltf("a.bin"), "a.bin is cut short");
	const std::string obj = ToObj(Mesh::Quad());
	refuse("cut.obj", obj.substr(0, obj.size() - 4), "cut short");
	refuse("points.obj", "v 0 0 0\nv 1 1 1\nl 1 2\n", "no triangles");
	refuse("empty.obj", "", "empty");
	refuse("other.fbx", "text", "not a .glb, .gltf or .obj");
	refuse("deep.gltf", std::string(100000, '['), "levels of JSON");
	refuseChanged("/accessors/0/count", 3'000'000'000, "triangles, over the limit");
	refuseChanged("/accessors/0/count", 3'000'000, "cannot hold");
	refuseChanged("/accessors/1/sparse", {{"count", 1}, {"indices", {{"componentType", 5125}}}},
	              "'bufferView' not found");
	refuseChanged("/accessors/2/count", 2, "another attribute");
	refuseChanged("/buffers/0/byteLength", 4'000'000'000, "cut short");
	refuseChanged("/nodes/0/children", {0}, "cycle");
	refuseChanged("/extensionsRequired", {"EXT_meshopt_compression"}, "EXT_meshopt_compression");
	std::filesystem::resize_file(Folder.Write("huge.obj", obj), Model::MostFileBytes + 1);
	EXPECT_ERROR(Model::Load(Folder / "huge.obj"), "over the limit");
}

TEST_P(Models, TenThousandCopiesTakeTheDrawsOfOne)
{
	GltfWriter file;
	for (int part = 0; part < 5; part++)
		file.AddObject(file.MakePrimitive(Mesh::Quad()), {{"translation", {0, 0, part}}});
	const Ref<Model> model = Load(file);
	const auto countDraws = [&](int copies) {
		for (int frame = 0; frame < 4; frame++) // The first frames find out how much memory is needed.
			Light([&] {
				Lit.AddLight(DirectionalLight(), {0.1f, 0.1f, -1.0f});
				for (int i = 0; i < copies; i++)
					model->Submit(Lit, Translate(glm::vec3(i % 100, i / 100, 0) * 0.01f) * Scale(0.005f));
			});
		return Renderer::GetStats().DrawCalls;
	};
	EXPECT_EQ(countDraws(1), 2u) << "its shadow and itself";
	EXPECT_EQ(countDraws(10'000), 2u);
}

class SandboxModels : public SandboxTest
{
public:
	std::filesystem::path WriteSphere(double size)
	{
		GltfWriter file;
		file.AddObject(file.MakePrimitive(Mesh::Sphere()),
		               {{"name", "Ball"}, {"translation", {size * 9, 0, 0}}, {"scale", {size, size, size}}});
		file.Json["meshes"][0]["primitives"][0]["material"] = file.Add(
		    "materials", R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}})"_json);
		return Folder.Write("ball.glb", file.ToGlb());
	}

	static size_t CountRed()
	{
		const Image image = TestApp::Capture();
		return size_t(std::count_if(image.Pixels.begin(), image.Pixels.end(),
		                            [](Pixel pixel) { return pixel.r > 100 && pixel.g < pixel.r / 3; }));
	}

	void ExpectTheSameOnTheOtherBackend()
	{
		const Image first = TestApp::Capture();
		App().SetBackend(GetOther(GetParam()));
		App().Step();
		EXPECT_EQ(CountDisagreements(TestApp::Capture(), first), 0u);
	}
};
ON_BOTH_BACKENDS(SandboxModels);

TEST_P(SandboxModels, ADroppedModelOfAnySizeIsFramedAndLit)
{
	for (const auto& [scene, size] : {std::pair{"grid", 0.001}, {"model", 5000.0}, {"lighting", 1.0}})
	{
		Stop();
		Open(scene, true);
		App().GetWindow().Post<FileDropEvent>(std::vector{Folder / "ball.png", WriteSphere(size)});
		App().Step(4);
		EXPECT_GT(CountRed(), 30'000u) << scene;
	}
	Scene& scene = Editor->Selected.GetScene();
	const size_t entities = scene.GetEntityCount();
	Editor->Document.Open(Folder.Write("cut.glb", "glTF"));
	App().Step();
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("cut.glb")));
	EXPECT_EQ(scene.GetEntityCount(), entities);
	Editor->History.Undo();
	EXPECT_EQ(scene.GetEntityCount(), entities - 2);
}

TEST_P(SandboxModels, ASavedSceneOfAnySizeOpensInView)
{
	Scene scene;
	scene.AddModel(*Model::Load(WriteSphere(5000.0)));
	scene.Save(Folder / "saved.json");
	Open("showcase", false);
	Editor->Document.Open(Folder / "saved.json");
	App().Step();
	EXPECT_GT(CountRed(), 30'000u);
}

TEST_P(SandboxModels, FramesGoOnDuringALoad)
{
	ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 320, 240);
	specification.FrameStep.reset();
	Editor = Start(specification).PushLayer<Sandbox::SandboxLayer>(Sandbox::FindScene("model")).FindEditor();
	Editor->Document.Open(Folder.Write("big.obj", ToObj(Mesh::Sphere(256, 128))));
	App().Step();
	EXPECT_TRUE(Editor->Document.IsLoading());
	EXPECT_TRUE(StepUntil([&] { return bool(Editor->Selected); }));

	ModelLoad load(Folder / "big.obj");
	load.Cancel();
	EXPECT_ERROR(load.Wait(), "cancelled");
}

TEST_P(SandboxModels, TheLightingSceneAgreesAcrossBackends)
{
	Open("lighting", false);
	ExpectTheSameOnTheOtherBackend();
}

TEST_P(SandboxModels, ALightIsPickedAndEdited)
{
	Open("lighting", true);
	App().Click(ToScreen(Editor->Selected.GetScene().FindEntityByName("Spot light").GetWorldMatrix()[3]));
	ASSERT_EQ(Editor->Selected.GetName(), "Spot light");
	const glm::vec2 slider = App().FindWidget("Properties/Spot light/##Outer angle");
	const Image before = CaptureScene();
	App().Click(slider);
	EXPECT_GT(CountDifferences(CaptureScene(), before, 8), 3000u);
}

TEST_P(SandboxModels, OtherPeoplesModelsAgreeAcrossBackends)
{
	const std::filesystem::path models = ENGINE_SOURCE_DIR "/../shared/models";
	if (!std::filesystem::exists(models))
		GTEST_SKIP() << "There is no " << models;
	for (const char* name : {"robot.glb", "greenman.glb", "cube.obj"})
	{
		SCOPED_TRACE(name);
		Stop();
		Open("model", false);
		const Image empty = TestApp::Capture();
		Editor->Document.Open(models / name);
		App().Step();
		EXPECT_GT(CountDifferences(TestApp::Capture(), empty, 20), 50'000u);
		ExpectTheSameOnTheOtherBackend();
	}
}
