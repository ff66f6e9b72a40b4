find_package(PkgConfig REQUIRED)

# Bench runs each contender in a process of its own, so that none warms or crowds another.
add_library(BenchWorkloads STATIC Workloads.cpp Measure.cpp)
target_link_libraries(BenchWorkloads PUBLIC Engine::Engine)

add_executable(BenchEngine EngineContender.cpp)
target_link_libraries(BenchEngine PRIVATE BenchWorkloads)
add_executable(BenchOpenGL Yardsticks.cpp)
target_link_libraries(BenchOpenGL PRIVATE BenchWorkloads EngineVendor glfw)
add_executable(EmptyWindow EmptyWindow.cpp)
target_link_libraries(EmptyWindow PRIVATE EngineVendor glfw)
target_compile_features(EmptyWindow PRIVATE cxx_std_20)

add_executable(BenchScene SceneBench.cpp)
target_link_libraries(BenchScene PRIVATE TestProcess)

add_executable(BenchGpu GpuBench.cpp)
target_link_libraries(BenchGpu PRIVATE Engine::Engine EngineVendor)

add_executable(BenchModels ModelBench.cpp)
target_link_libraries(BenchModels PRIVATE TestProcess $<TARGET_LINKER_FILE:assimp::assimp>)
add_executable(Bench Bench.cpp)
target_link_libraries(Bench PRIVATE TestProcess BenchWorkloads CLI11::CLI11)
add_dependencies(Bench BenchEngine BenchOpenGL BenchScene BenchGpu BenchModels EmptyWindow Sandbox)

if(ENGINE_BENCH_PEERS)
	pkg_check_modules(peers REQUIRED IMPORTED_TARGET openscenegraph-osgViewer sfml-graphics gl)
	add_executable(BenchPeers Peers.cpp)
	target_link_libraries(BenchPeers PRIVATE BenchWorkloads PkgConfig::peers)
	add_dependencies(Bench BenchPeers)
endif()
