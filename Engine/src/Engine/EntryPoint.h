#pragma once

// Include this in exactly one file. It supplies main, which calls your Engine::CreateApplication.

#include "Engine/App/Application.h"

int main(int argc, char** argv)
{
	return Engine::RunMain(argc, argv, Engine::CreateApplication);
}
