format: 1
reason: >
  On a GPU, nonzero_static divides by its number of blocks, which is 0 for an empty tensor. It also
  drops the transposition of an output that it resizes. No report is known; verify's checks found it.
corrects:
  area: tensors
  reproduced: simulated
  symptom: >
    `nonzero_static` of an empty tensor ended the process, and a resized `out` came back transposed.
edits:
  - file: aten/src/ATen/native/cuda/Nonzero.cu
    find: |2-
          out.resize_({self.dim(), size}).t();
        }
        if (out.numel() == 0) return;
    replace: |2-
          out.resize_({self.dim(), size}).t_();
        }
        if (out.numel() == 0 || self.numel() == 0) {
          out.fill_(fill_value);
          return;
        }
