CUDA_PATH ?= /usr/local/cuda

test: main
	./main

main: main.cpp kernels.cu other.cu
	$(CUDA_PATH)/bin/nvcc -rdc=true -gencode arch=compute_90,code=sm_90 $^ -o $@
