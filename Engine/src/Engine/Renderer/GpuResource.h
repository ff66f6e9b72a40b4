#pragma once

#include "Engine/Core/MainThread.h"

namespace Engine {

class CommandRecorder;

/// Base of all that keeps objects on the GPU. It makes them on first use, so it can exist before a device, outlive
/// one, and move from one to the next. Resources belong to the thread that runs the Application, though any thread
/// may drop a Ref to one.
class GpuResource : Pinned
{
public:
	virtual ~GpuResource();

protected:
	GpuResource();

	/// Lets go of the device, after saving whatever only the device has.
	virtual void Evict(CommandRecorder& recorder) = 0;

	/// Runs when a device has started.
	virtual void Restore() {}

	/// Lets go of its room in the buffers that meshes share, so that those can be packed anew.
	virtual void LeaveSharedPools() {}

	void MarkUsed(uint64_t pass) const { m_LastPass = pass; }
	bool IsUsedByOpenPass() const;
	/// Settles the waiting draws that use this resource, so that a change cannot reach back to them.
	void BeforeChange() const;
	/// As BeforeChange, and unbinds it. It does not throw.
	void BeforeDestruction() const;

private:
	friend class RenderContext;

	static inline GpuResource* s_First = nullptr;
	GpuResource* m_Previous = nullptr;
	GpuResource* m_Next = nullptr;

	mutable uint64_t m_LastPass = 0;
};

}
