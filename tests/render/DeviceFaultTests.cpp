// Failures that a GPU has and a software driver does not, put in at the driver's boundary.
#include "support/DriverHooks.h"
#include "support/Support.h"

#include <Engine/Gpu/HandlePool.h>

#include <mutex>

class DeviceFaults : public BackendTest
{
public:
	~DeviceFaults() override { Stop(); }

	/// Draws a texture through a multisampled Framebuffer, so that the window shows its colour.
	std::function<void()> MakeDrawing(uint32_t textureSide) const
	{
		const auto texture = Texture2D::Create({.Width = textureSide, .Height = textureSide, .GenerateMips = false});
		texture->SetData(std::vector(size_t(textureSide) * textureSide, Green).data(),
		                 size_t(textureSide) * textureSide * 4);
		MeshData mesh = Mesh::Quad();
		if (textureSide > 2) // Then the mesh too is large enough for buffers of its own.
		{
			mesh.Vertices.resize(600'000);
			mesh.Indices.resize(9'000'000);
		}
		return [texture, shader = Textured, quad = mesh.Upload(),
		        target = Framebuffer::Create({.Width = 8, .Height = 8, .Samples = 4})] {
			Renderer::BeginScene(glm::mat4(1.0f));
			target->Bind();
			texture->Bind();
			Renderer::Submit(shader, quad, Everywhere, {.Count = 6});
			target->Unbind();
			target->GetColorAttachment()->Bind();
			Renderer::Submit(shader, quad, Everywhere, {.Count = 6});
			Renderer::EndScene();
		};
	}

	void StartDrawing(bool headless = true)
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 16, 16);
		specification.Headless = headless;
		specification.UI = false;
		Start(specification).PushLayer<ScriptedLayer>().Update = [this](Timestep) { Drawing(); };
	}

	/// Makes the allocation fail at which Countdown reaches 0.
	void HookAllocations()
	{
		const auto vulkan = [this](auto real, auto... args) {
			return Countdown-- == 0 ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real(args...);
		};
		const auto openGL = [this](auto real, auto... args) {
			if (Countdown-- == 0)
				OpenGLError = GL_OUT_OF_MEMORY;
			else
				real(args...);
		};
		HOOK(Hooks, vkCreateBuffer, vulkan);
		HOOK(Hooks, vkCreateImage, vulkan);
		HOOK(Hooks, glNamedBufferStorage, openGL);
		HOOK(Hooks, glTextureStorage2D, openGL);
		HOOK(Hooks, glTextureStorage2DMultisample, openGL);
		HOOK(Hooks, glGetError, [this](auto real) { return OpenGLError ? std::exchange(OpenGLError, 0) : real(); });
	}

	/// A failure that loses work is thrown once by a frame, again by each later one, and not logged as well.
	void ExpectFinalFailure(const char* message)
	{
		EXPECT_ERROR(App().Step(4), message);
		EXPECT_ERROR(App().Step(2), message);
		EXPECT_ERROR(TestApp::Capture(), message);
		Drawing = nullptr;
		Stop();
		EXPECT_EQ(Gpu::g_LiveHandles, 0u);
	}

	DriverHooks Hooks;
	Ref<Shader> Textured = MakeTextureShader();
	std::function<void()> Drawing = MakeDrawing(2);
	int Countdown = -1;
	GLenum OpenGLError = 0;
};

ON_BOTH_BACKENDS(DeviceFaults);

TEST_P(DeviceFaults, AWrongCallToTheDriverIsReported)
{
	App();
	if (GetParam() == Backend::OpenGL)
		glEnable(GL_RGBA8);
	else
	{
		const VkFenceCreateInfo wrong{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = 1 << 20};
		VkFence fence = VK_NULL_HANDLE;
		vkCreateFence(volkGetLoadedDevice(), &wrong, nullptr, &fence);
		vkDestroyFence(volkGetLoadedDevice(), fence, nullptr);
	}
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr(" validation: "))) << "or no other test would hear of one";
}

TEST_P(DeviceFaults, AfterAnyAllocationFailsTheNextFrameIsRight)
{
	StartDrawing();
	App().Step(4);
	HookAllocations();
	std::optional<size_t> handles;
	int failures = 0;
	for (;; failures++)
	{
		Drawing = MakeDrawing(2100); // Large enough to be uploaded through a buffer of its own.
		Countdown = failures;
		try
		{
			App().Step();
			break;
		}
		catch (const Error& error)
		{
			EXPECT_THAT(error.what(), HasSubstr("ran out of memory"));
		}
		App().Step();
		ASSERT_EQ(TestApp::Capture().At(8, 8), Green) << "after allocation " << failures;
		EXPECT_EQ(Gpu::g_LiveHandles, handles.value_or(Gpu::g_LiveHandles));
		handles = Gpu::g_LiveHandles;
	}
	Countdown = -1;
	EXPECT_GE(failures, 8) << "two buffers, a texture, its upload and four attachments";
}

TEST_P(DeviceFaults, AFramebufferThatGetsNoMemoryCanBeDroppedWhileBound)
{
	const Ref<Shader> shader = MakeFlatShader();
	shader->SetFloat4("u_Color", ToColor(Red));
	ASSERT_EQ(Shade(shader), Red);
	App().Step(2);
	HookAllocations();
	const Image image = Render([&] {
		Ref<Framebuffer> target = Framebuffer::Create({8, 8});
		target->Bind();
		Renderer::Submit(shader, Quad, Everywhere);
		Countdown = 0;
		target.reset();
		Renderer::Submit(shader, Quad, LeftHalf);
	});
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("ran out of memory")));
	EXPECT_EQ(image.At(8, 32), Red);
	EXPECT_EQ(image.At(56, 32), Black) << "the Framebuffer's draw must not reach the window";
}

TEST_P(DeviceFaults, ALostDeviceEndsWithOneMessageAndTheNextAppStarts)
{
	StartDrawing();
	App().Step(2);
	bool lost = true;
	const auto fail = [&](auto real, auto... args) { return lost ? VK_ERROR_DEVICE_LOST : real(args...); };
	Renderer::WaitIdle();
	HOOK(Hooks, vkQueueSubmit, fail);
	HOOK(Hooks, vkWaitForFences, fail);
	HOOK(Hooks, glGetGraphicsResetStatus, [](auto) { return GL_UNKNOWN_CONTEXT_RESET; });
	ExpectFinalFailure("The GPU was reset or removed");

	lost = false;
	Drawing = MakeDrawing(2);
	StartDrawing();
	App().Step();
	EXPECT_EQ(TestApp::Capture().At(8, 8), Green);
	Stop();
}

using OpenGLFaults = DeviceFaults;
INSTANTIATE_TEST_SUITE_P(On, OpenGLFaults, testing::Values(Backend::OpenGL));

TEST_P(OpenGLFaults, AFenceThatNeverSignalsAfterAResetIsNoHang)
{
	StartDrawing();
	GLint strategy = 0;
	glGetIntegerv(GL_RESET_NOTIFICATION_STRATEGY, &strategy);
	EXPECT_EQ(strategy, GL_LOSE_CONTEXT_ON_RESET) << "or the driver would never tell";
	GLenum status = GL_NO_ERROR;
	HOOK(Hooks, glClientWaitSync, [&](auto...) { return status = GL_GUILTY_CONTEXT_RESET, GL_TIMEOUT_EXPIRED; });
	HOOK(Hooks, glGetGraphicsResetStatus, [&](auto) { return status; });
	ExpectFinalFailure("reset or removed while waiting for a frame");
}

TEST_P(OpenGLFaults, MemoryThatRunsOutOnlyInADrawIsReported)
{
	StartDrawing();
	HookAllocations();
	HOOK(Hooks, glDrawElementsInstancedBaseVertexBaseInstance, [this](auto...) { OpenGLError = GL_OUT_OF_MEMORY; });
	ExpectFinalFailure("ran out of memory while drawing");
}

class VulkanFaults : public DeviceFaults
{
public:
	/// The specification lets a failed call leave anything in its output.
	template<typename Last>
	static void SpoilOutput(Last output)
	{
		if constexpr (std::is_pointer_v<Last> && std::is_pointer_v<std::remove_pointer_t<Last>>)
			if (output)
				std::memset(static_cast<void*>(output), 0xAB, sizeof(void*));
	}

	auto FailWhenDue(const char* name)
	{
		return [this, name](auto real, auto... args) {
			std::unique_lock lock(Mutex);
			if (++Calls[name] != Due.second || name != Due.first)
				return lock.unlock(), real(args...);
			SpoilOutput(std::get<sizeof...(args) - 1>(std::tuple(args...)));
			return VK_ERROR_OUT_OF_HOST_MEMORY;
		};
	}

	/// Runs an app from start to end for the first and the last call of each hooked function, failing that call.
	/// The validation layer reports any object that is leaked or misused on the way out.
	void FailEachCall(bool headless, size_t functions)
	{
		const auto run = [&] {
			Calls.clear();
			Drawing = MakeDrawing(2);
			std::vector<std::string> messages;
			try
			{
				StartDrawing(headless);
				App().Step(3);
				EXPECT_EQ(TestApp::Capture().At(8, 8), Green);
			}
			catch (const Error& error)
			{
				messages.emplace_back(error.what());
			}
			Stop();
			std::ranges::copy(Errors.Take(), std::back_inserter(messages));
			return messages;
		};
		ASSERT_THAT(run(), IsEmpty());
		ASSERT_EQ(Calls.size(), functions);
		for (const auto& [name, count] : std::map(Calls))
			for (const int call : std::set{1, count})
			{
				SCOPED_TRACE(fmt::format("call {} of {}", call, name));
				Due = {name, call};
				EXPECT_THAT(run(), testing::Each(HasSubstr("ran out of memory")));
			}
	}

	std::mutex Mutex;
	std::map<std::string, int> Calls;
	std::pair<std::string, int> Due;
};

INSTANTIATE_TEST_SUITE_P(On, VulkanFaults, testing::Values(Backend::Vulkan));

#define MAY_FAIL(function) HOOK(Hooks, function, FailWhenDue(#function))

TEST_P(VulkanFaults, AnyCallMayFailWhileStarting)
{
	MAY_FAIL(vkCreateDebugUtilsMessengerEXT);
	MAY_FAIL(vkEnumerateDeviceExtensionProperties);
	MAY_FAIL(vkCreateDevice);
	MAY_FAIL(vkCreatePipelineCache);
	MAY_FAIL(vkGetPipelineCacheData);
	MAY_FAIL(vkCreateCommandPool);
	MAY_FAIL(vkAllocateCommandBuffers);
	MAY_FAIL(vkCreateFence);
	MAY_FAIL(vkCreateSemaphore);
	MAY_FAIL(vkCreateQueryPool);
	FailEachCall(true, 10);
}

TEST_P(VulkanFaults, AnyCallMayFailWhileMakingObjects)
{
	MAY_FAIL(vkAllocateMemory);
	MAY_FAIL(vkMapMemory);
	MAY_FAIL(vkCreateBuffer);
	MAY_FAIL(vkBindBufferMemory);
	MAY_FAIL(vkCreateImage);
	MAY_FAIL(vkBindImageMemory);
	MAY_FAIL(vkCreateImageView);
	MAY_FAIL(vkCreateShaderModule);
	MAY_FAIL(vkCreateDescriptorSetLayout);
	MAY_FAIL(vkCreatePipelineLayout);
	FailEachCall(true, 10);
}

TEST_P(VulkanFaults, AnyCallMayFailWhileDrawing)
{
	MAY_FAIL(vkCreateRenderPass2);
	MAY_FAIL(vkCreateFramebuffer);
	MAY_FAIL(vkCreateSampler);
	MAY_FAIL(vkCreateDescriptorPool);
	MAY_FAIL(vkAllocateDescriptorSets);
	MAY_FAIL(vkBeginCommandBuffer);
	MAY_FAIL(vkEndCommandBuffer);
	MAY_FAIL(vkQueueSubmit);
	MAY_FAIL(vkWaitForFences);
	FailEachCall(true, 9);
}

using RealWindowVulkanFaults = VulkanFaults;
INSTANTIATE_TEST_SUITE_P(On, RealWindowVulkanFaults, testing::Values(Backend::Vulkan));

TEST_P(RealWindowVulkanFaults, AnyCallMayFailWhilePresenting)
{
	MAY_FAIL(vkGetPhysicalDeviceSurfaceSupportKHR);
	MAY_FAIL(vkGetPhysicalDeviceSurfaceFormatsKHR);
	MAY_FAIL(vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
	MAY_FAIL(vkCreateSwapchainKHR);
	MAY_FAIL(vkGetSwapchainImagesKHR);
	MAY_FAIL(vkAcquireNextImageKHR);
	MAY_FAIL(vkQueuePresentKHR);
	FailEachCall(false, 7);
}

TEST_P(RealWindowVulkanFaults, OnlyTheCopyWaitsForTheWindowAndNoImageCostsOneFrame)
{
	StartDrawing(false);
	App().Step();
	Renderer::WaitIdle();
	std::string order;
	HOOK(Hooks, vkCmdBeginRenderPass, [&](auto real, auto... args) { order += 'p', real(args...); });
	HOOK(Hooks, vkQueueSubmit, [&](auto real, VkQueue queue, uint32_t count, const VkSubmitInfo* info, VkFence fence) {
		order += info->waitSemaphoreCount > 0 ? 'W' : 'S';
		return real(queue, count, info, fence);
	});
	HOOK(Hooks, vkAcquireNextImageKHR, [&](auto real, auto... args) {
		order += 'a';
		return order.size() < 6 ? VK_TIMEOUT : real(args...);
	});
	App().Step(2);
	Renderer::WaitIdle();
	EXPECT_EQ(order, "ppSaaS"
	                 "ppSaW");
	Stop();
}

TEST_P(RealWindowVulkanFaults, AStaleImageRebuildsTheSwapchainAndEachImageHasItsOwnSemaphore)
{
	StartDrawing(false);
	App().Step();
	Renderer::WaitIdle();
	VkResult answer = VK_SUCCESS;
	int swapchains = 0, presents = 0;
	std::map<VkSemaphore, uint32_t> imageOfSemaphore;
	HOOK(Hooks, vkAcquireNextImageKHR, [&](auto real, auto... args) {
		const VkResult wanted = std::exchange(answer, VK_SUCCESS);
		return wanted == VK_ERROR_OUT_OF_DATE_KHR ? wanted : std::max(real(args...), wanted);
	});
	HOOK(Hooks, vkCreateSwapchainKHR, [&](auto real, auto... args) {
		swapchains++;
		imageOfSemaphore.clear();
		return real(args...);
	});
	HOOK(Hooks, vkQueuePresentKHR, [&](auto real, VkQueue queue, const VkPresentInfoKHR* info) {
		presents++;
		EXPECT_EQ(imageOfSemaphore.emplace(*info->pWaitSemaphores, *info->pImageIndices).first->second,
		          *info->pImageIndices);
		return real(queue, info);
	});
	for (const VkResult stale : {VK_SUBOPTIMAL_KHR, VK_ERROR_OUT_OF_DATE_KHR})
	{
		answer = stale;
		App().Step(7);
		Renderer::WaitIdle();
		EXPECT_EQ(std::exchange(swapchains, 0), 1);
		EXPECT_EQ(std::exchange(presents, 0), 7);
		std::set<uint32_t> images;
		for (const auto& [semaphore, image] : imageOfSemaphore)
			EXPECT_TRUE(images.insert(image).second);
	}
	Stop();
}

TEST_P(RealWindowVulkanFaults, ALostSurfaceEndsWithAMessage)
{
	StartDrawing(false);
	App().Step(2);
	Renderer::WaitIdle();
	HOOK(Hooks, vkAcquireNextImageKHR, [](auto...) { return VK_ERROR_SURFACE_LOST_KHR; });
	ExpectFinalFailure("The window's surface was lost");
}
