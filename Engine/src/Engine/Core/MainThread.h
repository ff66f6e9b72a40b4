#pragma once

#include "Engine/Core/Base.h"

#include <atomic>

namespace Engine {

/// While one lives, the engine belongs to the thread that made it.
class MainThread : Pinned
{
public:
	MainThread();
	~MainThread();

	/// Throws Error, naming `call`, if the engine belongs to another thread.
	static void Check(const char* call)
	{
		if (IsAnother()) [[unlikely]]
			ThrowWrongThread(call);
	}

	/// False on every thread while there is no Application.
	static bool IsThisOne() { return s_IsThisOne; }

	/// Shares an object that must be destroyed on the main thread, whichever thread drops the last Ref.
	template<typename T>
	static Ref<T> Own(T* object)
	{
		return Ref<T>(object, [](T* dropped) {
			if (IsAnother())
				HandOver(Ref<T>(dropped));
			else
				delete dropped;
		});
	}

	/// Destroys what other threads have dropped.
	static void CollectDropped();

private:
	static bool IsAnother() { return !s_IsThisOne && s_Exists; }
	[[noreturn]] static void ThrowWrongThread(const char* call);
	static void HandOver(Ref<void> object);

	static inline constinit thread_local bool s_IsThisOne = false;
	static inline constinit std::atomic<bool> s_Exists = false;
};

}
