// Choosing a GPU, and what real drivers and displays ask of us.
#include "support/DriverHooks.h"
#include "support/Support.h"

#include <Engine/App/GpuChoice.h>

#include <deque>
#include <thread>

using testing::Pair;

class Drivers : public BackendTest
{
public:
	~Drivers() override { Stop(); }

	ApplicationSpecification InWindow(Backend backend) const
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(backend, 64, 64);
		specification.Headless = false;
		return specification;
	}

	/// Lists the one device as an integrated GPU and then as a discrete one.
	void PretendTwoGpus()
	{
		HOOK(Hooks, vkEnumeratePhysicalDevices,
		     [this](auto real, auto instance, uint32_t* count, VkPhysicalDevice* devices) {
			     uint32_t one = 1;
			     if (devices)
			     {
				     real(instance, &one, devices);
				     devices[1] = devices[0];
			     }
			     *count = 2;
			     m_Examined = 0;
			     return VK_SUCCESS;
		     });
		HOOK(Hooks, vkGetPhysicalDeviceProperties,
		     [this](auto real, auto device, VkPhysicalDeviceProperties* properties) {
			     real(device, properties);
			     const bool first = m_Examined++ == 0;
			     properties->deviceType =
			         first ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
			     std::ranges::copy(std::string_view(first ? "Slow Chip" : "Fast Card", 10),
			                       std::data(properties->deviceName));
		     });
	}

	/// The anisotropy of each sampler that is made for the texture.
	std::vector<float> WatchAnisotropy(const TextureSpecification& specification)
	{
		std::vector<float> seen;
		DriverHooks& hooks = Hooks;
		HOOK(hooks, vkCreateSampler, [&](auto real, auto device, const VkSamplerCreateInfo* info, auto... rest) {
			if (info->anisotropyEnable)
				seen.push_back(info->maxAnisotropy);
			return real(device, info, rest...);
		});
		HOOK(hooks, glSamplerParameterf, [&](auto real, GLuint sampler, GLenum name, float value) {
			if (name == GL_TEXTURE_MAX_ANISOTROPY_EXT)
				seen.push_back(value);
			real(sampler, name, value);
		});
		const Ref<Texture2D> texture = Texture2D::Create(specification);
		texture->Bind();
		Shade(MakeTextureShader());
		return seen;
	}

	DriverHooks Hooks;

private:
	int m_Examined = 0;
};

ON_BOTH_BACKENDS(Drivers);

TEST_P(Drivers, AGpuIsChosenByAnyPartOfItsName)
{
	App();
	const std::string name = Renderer::GetDeviceName();
	std::string part = name.substr(1, 5);
	std::ranges::transform(part, part.begin(), ::toupper);
	const auto run = [&](const std::string& gpu) {
		return RunProcess({GetProgram("Sandbox"), "--headless", "--frames", "1", "--scene", "grid", "--backend",
		                   std::string(GetFlagName(GetParam())), "--gpu", gpu});
	};
	const Process::Result found = run(part), missing = run("Voodoo {}");
	EXPECT_EQ(std::pair(found.Status, missing.Status), std::pair(0, 1));
	EXPECT_THAT(found.Output, HasSubstr(" on " + name));
	EXPECT_THAT(missing.Output, AllOf(HasSubstr("'Voodoo {}' in its name"), HasSubstr(name), HasSubstr("--gpu")));
}

TEST_P(Drivers, AnisotropyIsGivenWhenAskedFor)
{
	App();
	SKIP_WITHOUT(Anisotropy);
	EXPECT_THAT(WatchAnisotropy({.Width = 2, .Anisotropy = 4}), ElementsAre(4));
	EXPECT_THAT(WatchAnisotropy({.Width = 2, .Anisotropy = 1}), IsEmpty());
}

TEST(GpuChoice, OpenGLIsPointedAtTheGpuThatVulkanTakes)
{
	EXPECT_THAT(DescribeForOpenGL({.BusAddress = {{0, 10, 0, 1}}}), ElementsAre(Pair("DRI_PRIME", "pci-0000_0a_00_1")));
	EXPECT_THAT(DescribeForOpenGL({.HasNvidiasDriver = true}),
	            testing::Contains(Pair("__NV_PRIME_RENDER_OFFLOAD", "1")));
	EXPECT_THAT(DescribeForOpenGL({.IsSoftware = true}), testing::Contains(Pair("LIBGL_ALWAYS_SOFTWARE", "1")));
}

using VulkanDrivers = Drivers;
INSTANTIATE_TEST_SUITE_P(On, VulkanDrivers, testing::Values(Backend::Vulkan));

TEST_P(VulkanDrivers, TheFastGpuIsTakenAndFiltersAnisotropically)
{
	PretendTwoGpus();
	App();
	EXPECT_EQ(Renderer::GetDeviceName(), "Fast Card");
	EXPECT_THAT(WatchAnisotropy({.Width = 2}), ElementsAre(8));
	EXPECT_THAT(WatchAnisotropy({.Width = 2, .GenerateMips = false}), IsEmpty());
	EXPECT_THAT(WatchAnisotropy({.Width = 2, .MagFilter = TextureFilter::Nearest}), IsEmpty());
}

TEST_P(VulkanDrivers, AMissingFeatureIsNamedAndCanBeAskedFor)
{
	HOOK(Hooks, vkGetPhysicalDeviceFeatures, [](auto real, auto device, VkPhysicalDeviceFeatures* features) {
		real(device, features);
		features->geometryShader = features->tessellationShader = features->imageCubeArray =
		    features->fragmentStoresAndAtomics = VK_FALSE;
	});
	HOOK(Hooks, vkGetPhysicalDeviceFormatProperties,
	     [](auto real, auto device, VkFormat format, VkFormatProperties* properties) {
		     real(device, format, properties);
		     if (format == VK_FORMAT_D32_SFLOAT_S8_UINT)
			     *properties = {};
	     });
	const Ref<TextureCubeArray> early = TextureCubeArray::Create({}, 1);
	App();
	using enum GpuFeature;
	for (const GpuFeature feature : {GeometryShaders, Tessellation, CubeArrays, FragmentStageWrites, Stencil})
		EXPECT_FALSE(Renderer::Supports(feature));
	EXPECT_TRUE(Renderer::Supports(Compute));

	const auto draw = [&](const std::string& stages) {
		RenderCommand::Draw(
		    Shader::CreateFromSource("more", "#type vertex\nvoid main() {}\n#type fragment\nvoid main() {}\n" + stages +
		                                         "void main() { gl_Position = vec4(0); }"),
		    Quad);
	};
	EXPECT_ERROR(draw("#type geometry\nlayout(triangles) in; layout(line_strip, max_vertices = 2) out;"),
	             "uses geometry shaders");
	EXPECT_ERROR(
	    draw("#type tess_control\nlayout(vertices = 3) out; void main() {}\n#type tess_evaluation\nlayout(quads) in;"),
	    "uses tessellation, which this GPU lacks. Ask Renderer::Supports first.");
	EXPECT_ERROR(RenderCommand::Draw(MakeShader("buffer B { int n; }; void main() { n = 1; }"), Quad),
	             "writes to storage from the fragment stage");
	EXPECT_ERROR(TextureCubeArray::Create({}, 1), "arrays of cube maps");
	EXPECT_ERROR(early->GetData(0), "arrays of cube maps");
	EXPECT_ERROR(RenderCommand::SetStencil({StencilTest::Equal}), "uses a stencil");
}

TEST_P(VulkanDrivers, APortabilityDeviceIsListedAndToldThatWeKnow)
{
	constexpr std::string_view subset = "VK_KHR_portability_subset";
	bool listed = false, told = false;
	HOOK(Hooks, vkCreateInstance, [&](auto real, const VkInstanceCreateInfo* info, auto... rest) {
		listed = info->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
		return real(info, rest...);
	});
	HOOK(Hooks, vkEnumerateDeviceExtensionProperties,
	     [&](auto, auto, auto, uint32_t* count, VkExtensionProperties* extensions) {
		     *count = 1;
		     if (extensions)
			     std::ranges::copy(subset, std::data(extensions->extensionName));
		     return VK_SUCCESS;
	     });
	HOOK(Hooks, vkCreateDevice, [&](auto real, auto device, const VkDeviceCreateInfo* asked, auto... rest) {
		VkDeviceCreateInfo info = *asked;
		told = std::exchange(info.enabledExtensionCount, 0) == 1 && info.ppEnabledExtensionNames[0] == subset;
		info.pNext = nullptr;
		return real(device, &info, rest...);
	});
	App();
	EXPECT_TRUE(listed && told);
}

using RealWindowDrivers = Drivers;
INSTANTIATE_TEST_SUITE_P(On, RealWindowDrivers, testing::Values(Backend::Vulkan));

TEST_P(RealWindowDrivers, BestPracticesFindsNoBroadBarrierAndNoNeedlessStore)
{
	const std::filesystem::path settings = Folder.Write(
	    "settings.txt", "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT\n"
	                    "khronos_validation.report_flags = error,warn,perf\nkhronos_validation.debug_action = "
	                    "VK_DBG_LAYER_ACTION_LOG_MSG\n");
	for (const char* scene : {"showcase", "lighting", "planet", "particles"})
	{
		const Process::Result result = RunProcess(
		    {"env", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LAYER_SETTINGS_PATH=" + settings.string(),
		     GetProgram("Sandbox"), "--backend", "vulkan", "--size", "320x200", "--frames", "4", "--scene", scene});
		EXPECT_EQ(result.Status, 0);
		EXPECT_THAT(result.Output, HasSubstr("specialuse-extension")) << "or the layer was not listening";
		std::istringstream lines(result.Output);
		for (std::string line; std::getline(lines, line);)
			for (const char* mended :
			     {"pipeline-stage-flags", "redundant-store", "StoreOpDontCare", "SemaphoreCount", "sharing-mode"})
				EXPECT_THAT(line, testing::Not(HasSubstr(mended))) << scene;
	}
}

TEST_P(RealWindowDrivers, AFailedSwapchainTriesTheNextGpuAndThenLeavesTheOldBackend)
{
	Start(InWindow(Backend::OpenGL));
	PretendTwoGpus();
	int failures = 2;
	HOOK(Hooks, vkCreateSwapchainKHR,
	     [&](auto real, auto... args) { return failures-- > 0 ? VK_ERROR_INITIALIZATION_FAILED : real(args...); });
	const Ref<Shader> shader = MakeFlatShader();
	shader->SetFloat4("u_Color", ToColor(Green));
	App().SetBackend(Backend::Vulkan);
	EXPECT_EQ(Shade(shader), Green);
	EXPECT_THAT(Errors.Take(), ElementsAre(AllOf(HasSubstr("preparing the window"), HasSubstr("Staying on OpenGL"))));

	failures = 1;
	App().SetBackend(Backend::Vulkan);
	EXPECT_EQ(Shade(shader), Green);
	EXPECT_EQ(Renderer::GetDeviceName(), "Slow Chip");
	Stop();
}

TEST_P(RealWindowDrivers, WithVsyncInputShowsWithinTwoRefreshesAndNoOtherThreadTouchesTheWindow)
{
	// A display that shows one queued image at each refresh. Its clock moves only while the app waits for an image.
	int refresh = 0, freeImages = 0, worst = 0, shown = 0;
	std::deque<int> inputs, queued;
	std::set<std::thread::id> threads;
	HOOK(Hooks, vkCreateSwapchainKHR, [&](auto real, auto device, const VkSwapchainCreateInfoKHR* info, auto... rest) {
		threads.insert(std::this_thread::get_id());
		freeImages = int(info->minImageCount) - 1; // One is on the screen.
		queued.clear();
		return real(device, info, rest...);
	});
	HOOK(Hooks, vkAcquireNextImageKHR, [&](auto real, auto... args) {
		threads.insert(std::this_thread::get_id());
		for (; freeImages == 0; freeImages++, shown++, queued.pop_front())
			worst = std::max(worst, ++refresh - queued.front());
		freeImages--;
		return real(args...);
	});
	HOOK(Hooks, vkQueuePresentKHR, [&](auto real, auto... args) {
		threads.insert(std::this_thread::get_id());
		queued.push_back(inputs.front());
		inputs.pop_front();
		return real(args...);
	});
	ApplicationSpecification specification = InWindow(Backend::Vulkan);
	specification.Window.VSync = true;
	Start(specification).PushLayer<ScriptedLayer>().Update = [&](Timestep) { inputs.push_back(refresh); };
	App().Step(20);
	EXPECT_GT(shown, 15);
	EXPECT_LE(worst, 2);
	EXPECT_THAT(threads, ElementsAre(std::this_thread::get_id()));

	App().GetWindow().SetVSync(false); // The image that it holds for the next frame is then of no use.
	App().Step();
	Stop();
}

TEST_P(RealWindowDrivers, AnOrdinaryOpenGLFrameNeverMakesTheDriverCatchUp)
{
	ApplicationSpecification specification = InWindow(Backend::OpenGL);
	specification.Validate = false;
	const Ref<Shader> shader = MakeFlatShader();
	Start(specification).PushLayer<ScriptedLayer>().Update = [&](Timestep) { RenderCommand::Draw(shader, Quad); };
	GLint flags = 0;
	glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
	EXPECT_EQ(flags & GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT, 0);
	App().Step(20);
	int questions = 0;
	const auto count = [&](auto real) { return questions++, real(); };
	HOOK(Hooks, glGetError, count);
	HOOK(Hooks, glGetGraphicsResetStatus, count);
	App().Step(20);
	EXPECT_EQ(questions, 0);

	HOOK(Hooks, glFenceSync, [](auto...) { return nullptr; });
	HOOK(Hooks, glGetError, [](auto) { return GL_CONTEXT_LOST; });
	EXPECT_ERROR(App().Step(), "The GPU was reset or removed");
	Stop();
}
