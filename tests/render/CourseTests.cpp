// The techniques of docs/techniques.md that need more than plain drawing, each against a result worked out by hand.
#include "support/GpuTest.h"

class Course : public GpuTest
{
public:
	/// What a 90 degree camera at `eye` sees through each face of a cube map.
	static std::array<glm::mat4, 6> LookThroughFaces(glm::vec3 eye)
	{
		std::array<glm::mat4, 6> views{};
		for (int face = 0; face < 6; face++)
		{
			glm::vec3 ahead(0);
			ahead[face / 2] = face % 2 == 0 ? 1.0f : -1.0f;
			const glm::vec3 up = face / 2 == 1 ? glm::vec3(0, 0, ahead.y) : glm::vec3(0, -1, 0);
			views[size_t(face)] =
			    glm::perspective(glm::radians(90.0f), 1.0f, 0.1f, 20.0f) * glm::lookAt(eye, eye + ahead, up);
		}
		return views;
	}

	/// Draws each face of one level with `color = Shade(direction)`.
	static void FillCube(const Ref<TextureCube>& cube, uint32_t level, const Ref<Shader>& shader)
	{
		for (uint32_t face = 0; face < 6; face++)
		{
			const Ref<Framebuffer> target = Framebuffer::CreateFor({{cube, {face, level}}});
			target->Bind();
			Renderer::BeginScene(LookThroughFaces({})[face]);
			Renderer::Submit(shader, Mesh::Cube().Upload());
			Renderer::EndScene();
		}
	}

	static Ref<Shader> MakeCubeShader(const std::string& shade)
	{
		return Shader::Create("cube",
		                      "in vec3 p; out vec3 d; uniform mat4 u_ViewProjection; void main() { d = p; gl_Position "
		                      "= u_ViewProjection * vec4(p, 1); }",
		                      "in vec3 d; out vec4 color; uniform samplerCube sky;" + shade +
		                          "void main() { color = vec4(Shade(normalize(d)), 1); }");
	}

	/// Its light in direction d is 1 + d, so that its integrals are known.
	static Ref<TextureCube> MakeSky()
	{
		Ref<TextureCube> sky = TextureCube::Create({32, 32, ImageFormat::RGBA16F});
		FillCube(sky, 0, MakeCubeShader("vec3 Shade(vec3 n) { return 1.0 + n; }"));
		return sky;
	}

	/// Draws every triangle into each of the layers, by that layer's matrix.
	static Ref<Shader> MakeLayeredShader(int layers, const std::string& fragment)
	{
		return Shader::CreateFromSource("layered", fmt::format(R"(#type vertex
			in vec3 p; uniform mat4 u_Transform;
			void main() {{ gl_Position = u_Transform * vec4(p, 1); }}
			#type geometry
			layout(triangles, invocations = {0}) in; layout(triangle_strip, max_vertices = 3) out;
			uniform mat4 views[{0}]; out vec3 place;
			void main() {{
				gl_Layer = gl_InvocationID;
				for (int i = 0; i < 3; i++) {{ place = gl_in[i].gl_Position.xyz; gl_Position = views[gl_InvocationID] * gl_in[i].gl_Position; EmitVertex(); }}
			}}
			#type fragment
			in vec3 place; {1})",
		                                                       layers, fragment));
	}

	const std::array<glm::vec3, 4> Directions = {
	    glm::vec3(1, 0, 0), {0, -1, 0}, {0, 0.6f, 0.8f}, {-0.48f, 0.6f, -0.64f}};
};

ON_BOTH_BACKENDS(Course);

TEST_P(Course, AStencilOutline)
{
	const Image image = Render([&] {
		RenderCommand::SetStencil({.Reference = 1, .OnPass = StencilAction::Replace});
		Paint(ToColor(Red), glm::mat4(1.0f));
		RenderCommand::SetStencil({.Test = StencilTest::NotEqual, .Reference = 1});
		RenderCommand::SetDepthTest(DepthTest::Off);
		Paint(ToColor(White), Scale(1.25f));
	});
	EXPECT_EQ(CountPixels(image, Red), 32u * 32u);
	EXPECT_EQ(CountPixels(image, White), 40u * 40u - 32u * 32u);
}

TEST_P(Course, AGeometryShaderPushesFacesApart)
{
	SKIP_WITHOUT(GeometryShaders);
	const Ref<Shader> shader = Shader::CreateFromSource("apart", R"(#type vertex
		in vec3 p; void main() { gl_Position = vec4(p, 1); }
		#type geometry
		layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
		void main() {
			vec3 normal = normalize(cross((gl_in[1].gl_Position - gl_in[0].gl_Position).xyz, (gl_in[2].gl_Position - gl_in[0].gl_Position).xyz));
			for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position + vec4(normal.z * 0.5, 0, 0, 0); EmitVertex(); }
		}
		#type fragment
		out vec4 color; void main() { color = gl_FrontFacing ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1); })");
	const Image image = Render([&] { Renderer::Submit(shader, Mesh::Cube().Upload()); });
	EXPECT_EQ(CountPixels(Crop(image, 32, 16, 32, 32), Red), 32u * 32u);
	EXPECT_EQ(CountPixels(Crop(image, 0, 16, 32, 32), Green), 32u * 32u);
}

TEST_P(Course, PointShadowsInOnePass)
{
	SKIP_WITHOUT(GeometryShaders);
	const Ref<TextureCube> distances = TextureCube::Create({64, 64, ImageFormat::Depth});
	const Ref<Shader> shader = MakeLayeredShader(6, "void main() { gl_FragDepth = length(place) / 20.0; }");
	shader->SetMat4Array("views", LookThroughFaces({}).data(), 6);
	const Ref<Framebuffer> target = Framebuffer::CreateFor({{distances}});
	target->Bind();
	RenderCommand::Clear();
	for (size_t i = 0; i < Directions.size(); i++)
	{
		shader->SetMat4("u_Transform", Translate(Directions[i] * float(3 + i)));
		RenderCommand::Draw(shader, Mesh::Sphere().Upload());
	}
	Switch();
	for (size_t i = 0; i < Directions.size(); i++)
	{
		const std::string towards = fmt::format("vec3({}, {}, {})", Directions[i].x, Directions[i].y, Directions[i].z);
		EXPECT_THAT(Sample(distances, "samplerCube",
		                   fmt::format("texture(t, {0}).r * 20, texture(t, -{0}).r * 20, 0, 0", towards)),
		            IsNear(glm::vec4(2.5f + float(i), 20, 0, 0), 0.05));
		EXPECT_EQ(Sample(distances, "samplerCubeShadow",
		                 fmt::format("texture(t, vec4({0}, 0.1)), texture(t, vec4({0}, 0.4)), 0, 0", towards)),
		          glm::vec4(1, 0, 0, 0));
	}
}

TEST_P(Course, CascadedShadows)
{
	SKIP_WITHOUT(GeometryShaders);
	const Ref<TextureArray> cascades = TextureArray::Create(
	    {.Width = 64, .Height = 64, .Format = ImageFormat::Depth, .Wrap = TextureWrap::ClampToBorder}, 3);
	const std::array views = {Scale({1, 1, 1}), Scale({0.25f, 0.25f, 1}), Scale({0.0625f, 0.0625f, 1})};
	const Ref<Shader> casting = MakeLayeredShader(3, "void main() {}");
	casting->SetMat4Array("views", views.data(), views.size());
	const Ref<Framebuffer> target = Framebuffer::CreateFor({{cascades}});
	target->Bind();
	RenderCommand::SetDepthBias(2, 2);
	for (const float x : {0.5f, 3.0f, 12.0f})
		Cover(casting, Translate({x, 0, 0}) * Scale(x / 2));

	const Ref<Shader> lighting =
	    MakeShader(R"(uniform sampler2DArrayShadow map; uniform mat4 views[3]; uniform vec3 place;
		void main() {
			int cascade = place.x < 1 ? 0 : place.x < 4 ? 1 : 2;
			vec3 inMap = (views[cascade] * vec4(place, 1)).xyz * 0.5 + 0.5;
			color = vec4(texture(map, vec4(inMap.xy, cascade, inMap.z)));
		})");
	lighting->SetMat4Array("views", views.data(), views.size());
	lighting->SetTexture("map", cascades);
	for (const auto& [place, light] : {std::pair{glm::vec3(0.5f, 0, 0.5f), 0},
	                                   {{0.8f, 0, 0.5f}, 1},
	                                   {{3, 0, 0.5f}, 0},
	                                   {{3, 0, 0}, 1},
	                                   {{6, 0, 0.5f}, 1},
	                                   {{12, 0, 0.5f}, 0},
	                                   {{44, 0, 0.5f}, 1}})
	{
		lighting->SetFloat3("place", place);
		EXPECT_EQ(Evaluate(lighting).r, light) << place.x << ", " << place.z;
	}
}

/// Spreads 256 directions around n, at angles whose cosines `cosine` gives, and takes the mean of the sky there.
static std::string Convolve(std::string_view cosine)
{
	return fmt::format(R"(uniform float power;
		vec3 Shade(vec3 n) {{
			vec3 side = normalize(cross(n, abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0))), sum = vec3(0);
			for (int i = 0; i < 256; i++) {{
				float share = (i + 0.5) / 256.0, c = {}, turn = i * 2.39996;
				sum += textureLod(sky, n * c + sqrt(1 - c * c) * (side * cos(turn) + cross(n, side) * sin(turn)), 1.0).rgb;
			}}
			return sum / 256.0;
		}})",
	                   cosine);
}

TEST_P(Course, DiffuseImageBasedLight)
{
	const Ref<Shader> convolving = MakeCubeShader(Convolve("sqrt(share)"));
	convolving->SetTexture("sky", MakeSky());
	const Ref<TextureCube> irradiance = TextureCube::Create({16, 16, ImageFormat::RGBA16F, false});
	FillCube(irradiance, 0, convolving);
	for (const glm::vec3& n : Directions) // The mean cosine of a cosine-weighted hemisphere is 2/3.
		EXPECT_THAT(Sample(irradiance, "samplerCube", fmt::format("texture(t, vec3({}, {}, {}))", n.x, n.y, n.z)),
		            IsNear(glm::vec4(1.0f + n * 2.0f / 3.0f, 1), 0.02));
}

TEST_P(Course, SpecularImageBasedLight)
{
	const Ref<Shader> convolving = MakeCubeShader(Convolve("pow(share, 1.0 / (power + 1.0))"));
	convolving->SetTexture("sky", MakeSky());
	const Ref<TextureCube> prefiltered = TextureCube::Create({32, 32, ImageFormat::RGBA16F});
	const std::array powers = {200.0f, 4.0f, 0.0f};
	for (uint32_t level = 0; level < powers.size(); level++)
	{
		convolving->SetFloat("power", powers[level]);
		FillCube(prefiltered, level, convolving);
	}
	const Ref<Framebuffer> table = Framebuffer::Create({8, 8, {ImageFormat::RG16F}});
	table->Bind();
	Cover(MakeShader("void main() { color = vec4(v_UV, 0, 1); }"));
	Switch();

	EXPECT_THAT(Sample(table->GetColorAttachment(), "sampler2D", "texture(t, vec2(0.25, 0.5))"),
	            IsNear(glm::vec4(0.25f, 0.5f, 0, 1), 0.002));
	const auto meanCosine = [](float power) { return (power + 1) / (power + 2); };
	for (const glm::vec3& n : Directions)
		for (const auto& [level, cosine] :
		     {std::pair{0.0f, meanCosine(200)}, {1.0f, meanCosine(4)}, {1.5f, (meanCosine(4) + meanCosine(0)) / 2}})
			EXPECT_THAT(Sample(prefiltered, "samplerCube",
			                   fmt::format("textureLod(t, vec3({}, {}, {}), {})", n.x, n.y, n.z, level)),
			            IsNear(glm::vec4(1.0f + n * cosine, 1), 0.02))
			    << level;
}

TEST_P(Course, WeightedBlendedTransparency)
{
	const Ref<Framebuffer> solid = Framebuffer::Create({8, 8, {ImageFormat::RGBA16F, ImageFormat::Depth}});
	const Ref<Texture2D> sums = Texture2D::Create({8, 8, ImageFormat::RGBA16F, false}),
	                     revealed = Texture2D::Create({8, 8, ImageFormat::R16F, false});
	const Ref<Framebuffer> clear = Framebuffer::CreateFor({{sums}, {revealed}, {solid->GetDepthAttachment()}});
	const Ref<Shader> adding = Shader::Create(
	    "adding", PlainVertex,
	    "uniform vec4 tint; layout(location = 0) out vec4 sum; layout(location = 1) out float cover;"
	    "void main() { sum = vec4(tint.rgb * tint.a, tint.a) * (1.0 - gl_FragCoord.z); cover = tint.a; }");
	const Ref<Shader> joining =
	    MakeShader("uniform sampler2D sums, revealed; void main() { vec4 sum = texture(sums, v_UV);"
	               "color = vec4(sum.rgb / max(sum.a, 1e-4), 1.0 - texture(revealed, v_UV).r); }");
	joining->SetTexture("sums", sums);
	joining->SetTexture("revealed", revealed);
	std::array panes = {std::pair{glm::vec4(1, 0, 0, 0.5f), -0.5f}, std::pair{glm::vec4(0, 1, 0, 0.25f), 0.5f}};
	for (int order = 0; order < 2; order++, std::swap(panes[0], panes[1]))
	{
		RenderCommand::Reset();
		solid->Bind();
		RenderCommand::Clear();
		Paint(ToColor(Blue), LeftHalf);

		clear->Bind();
		clear->ClearAttachment(0, 0);
		clear->ClearAttachment(1, 1);
		RenderCommand::SetDepthWrite(false);
		RenderCommand::SetAttachmentBlendFunction(0, {BlendFactor::One, BlendFactor::One});
		RenderCommand::SetAttachmentBlendFunction(1, {BlendFactor::Zero, BlendFactor::OneMinusSourceColor});
		for (const auto& [tint, z] : panes)
		{
			adding->SetFloat4("tint", tint);
			Cover(adding, Translate({0, 0, z}) * Everywhere);
		}
		solid->Bind();
		RenderCommand::SetState({.Depth = DepthTest::Off});
		Cover(joining);
		EXPECT_THAT(solid->ReadColor(0, 0, 0), IsNear(glm::vec4(0.5f, 0, 0.5f, 1), 0.005))
		    << "the wall hides the far pane";
		EXPECT_THAT(solid->ReadColor(0, 7, 0), IsNear(glm::vec4(6 / 7.0f * 0.625f, 1 / 7.0f * 0.625f, 0, 1), 0.005));
	}
}

TEST_P(Course, ATessellatedHeightMap)
{
	SKIP_WITHOUT(Tessellation);
	const Ref<Shader> shader = Shader::CreateFromSource("terrain", R"(#type vertex
		void main() {}
		#type tess_control
		layout(vertices = 4) out; uniform float level;
		void main() { gl_TessLevelOuter = float[](level, level, level, level); gl_TessLevelInner = float[](level, level); }
		#type tess_evaluation
		layout(quads) in; uniform sampler2D heights; out float height;
		void main() { height = texture(heights, gl_TessCoord.xy).r; gl_Position = vec4(gl_TessCoord.xy * 2 - 1, -height, 1); }
		#type fragment
		in float height; out vec4 color; void main() { color = vec4(height); })");
	const Ref<Texture2D> heights = Texture2D::Create(
	    {3, 3, ImageFormat::R32F, false, TextureFilter::Nearest, TextureFilter::Nearest, TextureWrap::ClampToEdge});
	const std::array<float, 9> hill = {0, 0, 0, 0, 0.8f, 0, 0, 0, 0};
	heights->SetData(hill.data(), sizeof hill);
	shader->SetTexture("heights", heights);
	const Ref<Framebuffer> target = Framebuffer::Create({9, 9});
	target->Bind();
	for (const auto& [level, depth] : {std::pair{1.0f, 0.5f}, {2.0f, 0.1f}})
	{
		RenderCommand::Clear();
		shader->SetFloat("level", level);
		RenderCommand::Draw(shader, VertexArray::Create(Topology::Patches), {.Count = 4});
		EXPECT_NEAR(target->ReadDepth(4, 4), depth, 1e-3f);
	}
}

TEST_P(Course, AComputedPicture)
{
	const Ref<Texture2D> picture = Texture2D::Create({64, 64, ImageFormat::RGBA32F});
	const Ref<Shader> painting = MakeCompute("layout(local_size_x = 10, local_size_y = 10) in; layout(rgba32f, binding "
	                                         "= 0) uniform image2D picture; uniform float blue;"
	                                         "void main() { imageStore(picture, ivec2(gl_GlobalInvocationID), "
	                                         "vec4(vec3(gl_GlobalInvocationID.xy, blue) / 255.0, 1)); }");
	picture->Bind();
	picture->BindImage();
	for (const int blue : {10, 20})
	{
		const Image image = Render([&] {
			painting->SetFloat("blue", float(blue));
			RenderCommand::Dispatch(painting, 7, 7);
			Renderer::Submit(MakeTextureShader(), Quad, Everywhere);
		});
		EXPECT_EQ(std::pair(image.At(0, 63), image.At(63, 3)),
		          std::pair(Pixel(0, 0, blue, 255), Pixel(63, 60, blue, 255)));
	}
}
