#include "support/Process.h"

#include <Engine/Core/Error.h>
#include <Engine/Core/Files.h>
#include <Engine/Core/UUID.h>

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

TempFolder::TempFolder() : m_Path(fs::temp_directory_path() / fmt::format("engine-test-{:x}", uint64_t(Engine::UUID())))
{
	fs::create_directories(m_Path);
}

TempFolder::~TempFolder()
{
	std::error_code ignored;
	fs::remove_all(m_Path, ignored);
}

fs::path TempFolder::Write(const fs::path& name, std::string_view bytes) const
{
	fs::create_directories((m_Path / name).parent_path());
	Engine::Files::Write(m_Path / name, bytes);
	return m_Path / name;
}

Process::Process(std::vector<std::string> command)
{
	std::vector<char*> arguments(command.size() + 1);
	std::transform(command.begin(), command.end(), arguments.begin(),
	               [](std::string& argument) { return argument.data(); });
	const fs::path output = m_Folder / "output";
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
	posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
	const int error = posix_spawnp(&m_ID, arguments[0], &actions, nullptr, arguments.data(), environ);
	posix_spawn_file_actions_destroy(&actions);
	if (error != 0)
		throw Engine::Error("Cannot run {}: {}", command[0], std::generic_category().message(error));
}

Process::~Process()
{
	if (m_ID == 0)
		return;
	kill(m_ID, SIGKILL);
	waitpid(m_ID, nullptr, 0);
}

Process::Result Process::Wait()
{
	int status = 0;
	rusage usage{};
	wait4(std::exchange(m_ID, 0), &status, 0, &usage);
	return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), PeekOutput(),
	        size_t(usage.ru_maxrss) * 1024};
}

std::string Process::PeekOutput() const
{
	return Engine::Files::Read(m_Folder / "output", size_t(1) << 30);
}

std::string GetProgram(const char* name)
{
	return Engine::Files::GetExecutableDirectory() / name;
}
