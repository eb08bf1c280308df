// Does to a card what its argument names, and prints what came of it.
#include <hip/hip_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

__global__ void mark(int *out) { out[threadIdx.x] = 1; }

static void say(const char *what, hipError_t status) {
    std::printf("%s: %s\n", what, hipGetErrorName(status));
    std::fflush(stdout);
}

static void launch(const char *what, unsigned threads, size_t shared_bytes) {
    int *out = nullptr;
    (void)hipMalloc(&out, 4096);
    void *arguments[] = {&out};
    hipError_t status =
        hipLaunchKernel((const void *)mark, dim3(1), dim3(threads), arguments, shared_bytes, 0);
    say(what, status == hipSuccess ? hipDeviceSynchronize() : status);
}

static void copy(size_t count) {
    std::vector<int> sent(count), back(count);
    std::iota(sent.begin(), sent.end(), 1);
    int *there = nullptr;
    (void)hipMalloc(&there, count * sizeof(int));
    (void)hipMemcpy(there, sent.data(), count * sizeof(int), hipMemcpyHostToDevice);
    (void)hipMemcpy(back.data(), there, count * sizeof(int), hipMemcpyDeviceToHost);
    std::printf("%zu numbers: %s\n", count, sent == back ? "equal" : "different");
}

int main(int, char **words) {
    std::string task = words[1];
    if (task == "describe") {
        int count = 0;
        hipDeviceProp_t card{};
        (void)hipGetDeviceCount(&count);
        (void)hipGetDeviceProperties(&card, 0);
        std::printf("%d, %s, %s, waves of %d\n", count, card.name, card.gcnArchName, card.warpSize);
    } else if (task == "limits") {
        void *huge = nullptr;
        launch("1024 threads", 1024, 0);
        launch("1025 threads", 1025, 0);
        launch("65 KiB shared", 64, 65 << 10);
        say("9 GiB", hipMalloc(&huge, 9ull << 30));
    } else if (task == "copy") {
        for (size_t count : {3, 70001, 3000001})
            copy(count);
    } else if (task == "children") {
        // One child starts its own card. The other only ends, as a DataLoader's worker does.
        if (!fork())
            return launch("first child", 64, 0), 0;
        wait(nullptr);
        launch("parent", 64, 0);
        if (!fork())
            _exit(0);
        wait(nullptr);
        launch("parent again", 64, 0);
    } else {
        launch("launch", 64, 0);
    }
}
