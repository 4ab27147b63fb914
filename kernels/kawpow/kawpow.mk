# KawPow's kernel is compiled while the miner runs: the binary carries its frame as PTX, and NVIDIA's static
# PTX compiler. Without that library, the build has all but KawPow on a card.
PTX_COMPILER := $(if $(NVCC),$(firstword $(wildcard $(CUDA_FOLDERS:%=%/libnvptxcompiler_static.a) \
	.deps/ptx-$(shell $(NVCC) --version | sed -nE 's/.*release ([0-9.]+),.*/\1/p')/targets/*/lib/libnvptxcompiler_static.a)))
MODULE_LIBRARIES += $(PTX_COMPILER)
NEED_DRIVER += kernels/kawpow/cuda.cu
MODULE_OBJECTS += $(call objects,kernels/kawpow/ptx/$(if $(PTX_COMPILER),compiler.cu,absent.cpp))
KAWPOW_FRAMES := $(BUILD)/objects/kernels/kawpow/ptx

# For the oldest architecture, since PTX serves all later ones.
OLDEST_ARCH = $(shell printf '%s\n' $(ARCH:sm_%=%) | sort -n | head -1)
$(KAWPOW_FRAMES)/frame-%.ptx: kernels/kawpow/ptx/frame.cu $(BUILD)/cuda-flags
	@echo "  NVCC $< to PTX, with $* registers"
	@mkdir -p $(@D)
	@$(NVCC) $(NVCCFLAGS) -arch=compute_$(OLDEST_ARCH) -DADIT_REGISTERS=$* -MMD -MP -ptx $< -o $@

# ccache would not notice a change in the embedded frame.
$(call objects,kernels/kawpow/ptx/compiler.cu): $(KAWPOW_FRAMES)/frame-16.ptx $(KAWPOW_FRAMES)/frame-32.ptx
$(call objects,kernels/kawpow/ptx/compiler.cu): private override CCACHE :=
$(call objects,kernels/kawpow/ptx/compiler.cu): private NVCCFLAGS += -DADIT_KAWPOW_FRAMES='"$(KAWPOW_FRAMES)"' \
	-isystem $(dir $(PTX_COMPILER))../include
