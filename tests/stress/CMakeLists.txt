add_executable(Soak Soak.cpp OwnHeap.cpp)
target_link_libraries(Soak PRIVATE SandboxScenes TestProcess)

add_executable(Limits Limits.cpp)
target_link_libraries(Limits PRIVATE TestProcess)
# The sanitizers reserve far more addresses than its cap on memory allows.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
	add_test(NAME Limits.EachIsRefusedUnderAMemoryCap COMMAND Limits)
endif()
