// What the specifications allow a GPU to do, and the software drivers do not.
#include "support/DriverHooks.h"
#include "support/Support.h"

using AnyGpu = BackendTest;
ON_BOTH_BACKENDS(AnyGpu);

TEST_P(AnyGpu, AnIndexOutOfRangeReadsTheLastElement)
{
	const Ref<Shader> shader =
	    MakeShader("uniform int i; uniform float loose[2]; layout(binding = 1) uniform B { vec4 inBlock[2]; };"
	               "void main() { float local[2] = float[](0.0, 0.0); local[i] = 1.0; color = vec4(loose[i], "
	               "inBlock[i][i], local[1], 1); }");
	const Ref<UniformBuffer> block = UniformBuffer::Create(32, 1);
	block->SetData(glm::value_ptr(glm::vec4(0, 0, 0, 1)), 16, 16);
	shader->SetFloat("loose[1]", 1.0f);
	for (const int index : {0, 4, -1, 1 << 28})
	{
		shader->SetInt("i", index);
		EXPECT_EQ(Shade(shader), index == 0 ? Black : White) << index;
	}
}

TEST_P(AnyGpu, ClipDistancesClipOnlyTheShaderThatWritesThem)
{
	const Ref<Shader> clipped = Shader::Create("clipped",
	                                           "in vec3 p; void main() { gl_Position = vec4(p * 2.0, 1); "
	                                           "gl_ClipDistance[0] = p.x; gl_ClipDistance[1] = p.y; }",
	                                           "out vec4 color; void main() { color = vec4(1, 0, 0, 1); }");
	const Image image = Render([&] {
		Renderer::Submit(clipped, Quad);
		Renderer::Submit(MakeShader("void main() { color = vec4(0, 1, 0, 1); }"), Quad, LeftHalf);
	});
	EXPECT_EQ(CountPixels(image, Red), 32u * 32u);
	EXPECT_EQ(CountPixels(image, Green), 32u * 64u);
}

TEST_P(AnyGpu, AShaderExtensionThatNoBackendEnablesIsRefused)
{
	const Ref<Shader> shader = Shader::Create(
	    "half", PlainVertex,
	    "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n"
	    "in vec2 v_UV; out vec4 color; void main() { color = vec4(float16_t(v_UV.x) * float16_t(v_UV.y)); }");
	EXPECT_EQ(Shade(shader), Magenta);
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("that the engine does not have")));
}

TEST_P(AnyGpu, DepthIsHeldToItsRangeOnUpload)
{
	App();
	const Ref<Texture2D> depth = Framebuffer::Create({4, 1})->GetDepthAttachment();
	const std::array given = {-3.0f, 0.25f, 7.0f, std::nanf("")};
	depth->SetData(given.data(), sizeof given);
	std::array<float, 4> stored{};
	std::memcpy(stored.data(), depth->GetData().data(), sizeof stored);
	EXPECT_THAT(stored, ElementsAre(0.0f, 0.25f, 1.0f, 0.0f));
}

/// The software driver, described as the least that Vulkan allows, with a discrete card's kinds of memory.
class WeakestGpu : public BackendTest
{
public:
	WeakestGpu()
	{
		HOOK(Hooks, vkGetPhysicalDeviceProperties, [](auto real, auto device, VkPhysicalDeviceProperties* properties) {
			real(device, properties);
			VkPhysicalDeviceLimits& limits = properties->limits;
			limits.maxImageDimension2D = 4096;
			limits.maxColorAttachments = limits.maxFragmentOutputAttachments = 4;
			limits.maxUniformBufferRange = 16384;
			limits.maxVertexOutputComponents = 64;
			limits.maxPerStageDescriptorSamplers = 16;
		});
		HOOK(Hooks, vkGetPhysicalDeviceFeatures, [](auto real, auto device, VkPhysicalDeviceFeatures* features) {
			real(device, features);
			features->shaderFloat64 = VK_FALSE;
		});
		HOOK(Hooks, vkGetPhysicalDeviceImageFormatProperties,
		     [](auto real, auto device, VkFormat format, auto type, auto tiling, auto usage, auto flags,
		        VkImageFormatProperties* properties) {
			     const VkResult result = real(device, format, type, tiling, usage, flags, properties);
			     properties->sampleCounts &= format == VK_FORMAT_R32_SINT ? 1 : 5;
			     return result;
		     });
		HOOK(Hooks, vkUpdateDescriptorSets,
		     [](auto real, auto device, auto count, const VkWriteDescriptorSet* write, auto... rest) {
			     for (uint32_t i = 0;
			          i < write->descriptorCount && write->descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER; i++)
			     {
				     EXPECT_LE(write->pBufferInfo[i].range, 16384u);
				     EXPECT_EQ(write->pBufferInfo[i].offset % 256, 0u);
			     }
			     real(device, count, write, rest...);
		     });
		HookMemory();
	}

	~WeakestGpu() override { Stop(); }

	void HookMemory()
	{
		constexpr VkDeviceSize alignment = 65536;
		HOOK(Hooks, vkGetPhysicalDeviceMemoryProperties, [](auto, auto, auto* properties) { *properties = Kinds; });
		const auto require = [](auto real, auto device, auto object, VkMemoryRequirements* requirements) {
			real(device, object, requirements);
			*requirements = {requirements->size, alignment, 0b111};
		};
		const auto bind = [](auto real, auto device, auto object, auto memory, VkDeviceSize offset) {
			EXPECT_EQ(offset % alignment, 0u);
			return real(device, object, memory, offset);
		};
		HOOK(Hooks, vkGetBufferMemoryRequirements, require);
		HOOK(Hooks, vkGetImageMemoryRequirements, require);
		HOOK(Hooks, vkBindBufferMemory, bind);
		HOOK(Hooks, vkBindImageMemory, bind);
		HOOK(Hooks, vkAllocateMemory,
		     [this](auto real, auto device, auto* asked, auto callbacks, VkDeviceMemory* memory) {
			     VkMemoryAllocateInfo info = *asked;
			     const VkMemoryType type = Kinds.memoryTypes[std::exchange(info.memoryTypeIndex, 0)];
			     EXPECT_LE(info.allocationSize, Kinds.memoryHeaps[type.heapIndex].size);
			     const VkResult result = real(device, &info, callbacks, memory);
			     Allocated[*memory] = type.propertyFlags;
			     return result;
		     });
		HOOK(Hooks, vkMapMemory, [this](auto real, auto device, VkDeviceMemory memory, auto... rest) {
			EXPECT_EQ(Allocated[memory], Coherent) << "nothing flushes mapped memory";
			return real(device, memory, rest...);
		});
	}

	static constexpr VkMemoryPropertyFlags Visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
	                                       Coherent = Visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	static constexpr VkPhysicalDeviceMemoryProperties Kinds{
	    3,
	    {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0}, {Visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}, {Coherent, 1}},
	    2,
	    {{16 << 20, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {1 << 30, 0}}};
	DriverHooks Hooks;
	std::map<VkDeviceMemory, VkMemoryPropertyFlags> Allocated;
};

INSTANTIATE_TEST_SUITE_P(On, WeakestGpu, testing::Values(Backend::Vulkan));

TEST_P(WeakestGpu, DrawsWhatFits)
{
	const Ref<Shader> shader = MakeShader("uniform sampler2D large; layout(binding = 1) uniform B { vec4 tint; };"
	                                      "void main() { color = tint + texture(large, v_UV); }");
	const Ref<UniformBuffer> block = UniformBuffer::Create(65536, 1);
	block->SetData(glm::value_ptr(ToColor(Red)), 16);
	shader->SetTexture("large", Texture2D::Create(2100, 2100)); // More than the card's own memory.
	EXPECT_EQ(Shade(shader), Red);
	EXPECT_THAT(Allocated, testing::Contains(testing::Pair(testing::_, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)));

	const Ref<Framebuffer> picking = Framebuffer::Create({8, 8, {ImageFormat::RGBA8, ImageFormat::R32I}, 4});
	picking->ClearAttachment(1, 7);
	EXPECT_EQ(picking->ReadPixel(1, 4, 4), 7) << "with the one sample that integers get";
}

TEST_P(WeakestGpu, NamesWhatDoesNot)
{
	const auto draw = [&](const std::string& fragment) { RenderCommand::Draw(MakeShader(fragment), Quad); };
	App();
	EXPECT_ERROR(Texture2D::Create(4097, 1), "1 to 4096");
	EXPECT_ERROR(Framebuffer::Create({8, 8, std::vector(5, ImageFormat::R8)})->Bind(),
	             "5 colour attachments, and this GPU allows 4");
	EXPECT_ERROR(draw("layout(location = 4) out vec4 fifth; void main() { fifth = vec4(1); }"), "5 colour outputs");
	EXPECT_ERROR(draw("uniform vec4 many[1025]; void main() { color = many[1]; }"), "bytes of uniforms");
	EXPECT_ERROR(draw("uniform B { vec4 many[1025]; }; void main() { color = many[1]; }"),
	             "16400 bytes in a uniform block");
	EXPECT_ERROR(draw("uniform sampler2D t[17]; void main() { color = texture(t[int(v_UV.x)], v_UV); }"),
	             "17 samplers");
	EXPECT_ERROR(draw("void main() { color = vec4(double(v_UV.x) * 0.1lf); }"), "uses doubles, which this GPU lacks");
	EXPECT_ERROR(
	    RenderCommand::Draw(Shader::Create("wide", "out vec4 v[14]; void main() { gl_Position = v[0] = vec4(1); }",
	                                       "in vec4 v[14]; out vec4 color; void main() { color = v[0]; }"),
	                        Quad),
	    "14 varying locations, and this GPU allows 13");
	RenderCommand::SetViewport(0, 0, 8192, 8192);
	EXPECT_ERROR(draw("void main() { color = vec4(1); }"), "8192 pixels of viewport");
}

/// CommandLineTests has OpenGL's half, since Mesa can hide an extension only from a whole process.
using VulkanGpu = BackendTest;
INSTANTIATE_TEST_SUITE_P(On, VulkanGpu, testing::Values(Backend::Vulkan));

TEST_P(VulkanGpu, WithoutMultiDrawsThePictureIsTheSame)
{
	const std::array meshes = {Quad, Mesh::Cube().Upload(), Mesh::Sphere().Upload()};
	const Ref<Shader> shader = MakeFlatShader();
	const auto draw = [&] {
		Random random(1);
		for (size_t i = 0; i < 300; i++)
		{
			shader->SetFloat4("u_Color", {random.Vector(0, 1), 0.7f});
			Renderer::Submit(shader, meshes[i < 100 ? 1 : i % 3], Translate(random.Vector(-0.9f, 0.9f)) * Scale(0.2f));
		}
	};
	const Image usual = Render(draw);
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 1u);
	Stop();

	DriverHooks hooks;
	HOOK(hooks, vkGetPhysicalDeviceFeatures, [](auto real, auto device, VkPhysicalDeviceFeatures* features) {
		real(device, features);
		features->multiDrawIndirect = VK_FALSE;
	});
	EXPECT_EQ(CountDifferences(Render(draw), usual), 0u);
	EXPECT_GT(Renderer::GetStats().DrawCalls, 190u);
	Stop();
}
