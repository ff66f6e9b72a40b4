#pragma once

#include <Engine/Backends/Vulkan/VulkanBackend.h>

#include <glad/gl.h>
#include <volk.h>

#include <functional>
#include <map>

/// Puts a function, which gets the real one and then the arguments, between the engine and the driver.
#define HOOK(hooks, function, ...) (hooks).Add<function>(#function, __VA_ARGS__)

/// Stands between the engine and a driver while it lives, through the pointers that volk and glad keep.
/// A Vulkan hook also reaches devices that start later. An OpenGL one reaches only the present device.
class DriverHooks : Engine::Pinned
{
public:
	DriverHooks()
	{
		Engine::Vulkan::HasHardwareDevice(); // Loads volk.
		const auto findAddress = [this](auto real, auto owner, const char* name) {
			const PFN_vkVoidFunction address = real(owner, name);
			const auto hook = m_Wrappers.find(name);
			return address && hook != m_Wrappers.end() ? hook->second(address) : address;
		};
		HOOK(*this, vkGetInstanceProcAddr, findAddress);
		HOOK(*this, vkGetDeviceProcAddr, findAddress);
	}

	~DriverHooks()
	{
		for (const auto& undo : m_Undo)
			undo();
	}

	template<auto& Slot, typename Replacement>
	void Add(const char* name, Replacement replacement)
	{
		using Pointer = std::remove_reference_t<decltype(Slot)>;
		using This = Hook<Slot, Pointer>;
		This::Replacement = replacement;
		if (Slot != This::Call)
			This::Real = std::exchange(Slot, This::Call);
		m_Wrappers[name] = [](PFN_vkVoidFunction real) {
			This::Real = reinterpret_cast<Pointer>(real);
			return reinterpret_cast<PFN_vkVoidFunction>(This::Call);
		};
		m_Undo.emplace_back([] {
			if (Slot == This::Call)
				Slot = This::Real;
		});
	}

private:
	template<auto& Slot, typename Pointer>
	struct Hook;

	template<auto& Slot, typename Result, typename... Args>
	struct Hook<Slot, Result (*)(Args...)>
	{
		static Result Call(Args... args) { return Replacement(Real, args...); }

		static inline Result (*Real)(Args...);
		static inline std::function<Result(Result (*)(Args...), Args...)> Replacement;
	};

	std::map<std::string, PFN_vkVoidFunction (*)(PFN_vkVoidFunction)> m_Wrappers;
	std::vector<void (*)()> m_Undo;
};
