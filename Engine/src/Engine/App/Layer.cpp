#include "Engine/App/Layer.h"

#include "Engine/App/LayerStack.h"

namespace Engine {

void* Layer::Destroy()
{
	if (m_Owner && !m_Owner->GiveUp(this))
		return nullptr;
	void* const memory = dynamic_cast<void*>(this);
	this->~Layer();
	return memory;
}

void* Layer::operator new(size_t bytes)
{
	return ::operator new(bytes);
}

void* Layer::operator new(size_t bytes, std::align_val_t alignment)
{
	return ::operator new(bytes, alignment);
}

void Layer::operator delete(void* memory)
{
	::operator delete(memory);
}

void Layer::operator delete(void* memory, std::align_val_t alignment)
{
	::operator delete(memory, alignment);
}

void Layer::operator delete(Layer* layer, std::destroying_delete_t)
{
	::operator delete(layer->Destroy());
}

void Layer::operator delete(Layer* layer, std::destroying_delete_t, std::align_val_t alignment)
{
	::operator delete(layer->Destroy(), alignment);
}

}
