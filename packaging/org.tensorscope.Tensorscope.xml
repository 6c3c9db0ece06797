<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names that belong to one format: Tensorscope reads .csv, .bin and .json too, but must not claim them. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tensorscope-workspace">
    <comment>Tensorscope workspace</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.tscope"/>
  </mime-type>
  <mime-type type="application/x-tensorboard-events">
    <comment>TensorBoard event file</comment>
    <glob pattern="events.out.tfevents.*"/>
  </mime-type>
  <mime-type type="application/x-numpy-array">
    <comment>NumPy array</comment>
    <magic><match type="string" offset="0" value="\x93NUMPY"/></magic>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="application/x-numpy-archive">
    <comment>NumPy archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-pytorch">
    <comment>PyTorch checkpoint</comment>
    <glob pattern="*.pt"/>
    <glob pattern="*.pth"/>
    <glob pattern="*.pt2"/>
    <glob pattern="*.ckpt"/>
  </mime-type>
  <mime-type type="application/x-safetensors">
    <comment>safetensors model</comment>
    <glob pattern="*.safetensors"/>
  </mime-type>
  <mime-type type="application/x-keras">
    <comment>Keras model</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.keras"/>
  </mime-type>
  <mime-type type="application/x-onnx">
    <comment>ONNX model</comment>
    <glob pattern="*.onnx"/>
  </mime-type>
  <mime-type type="application/x-tflite">
    <comment>TensorFlow Lite model</comment>
    <glob pattern="*.tflite"/>
  </mime-type>
  <mime-type type="application/x-gguf">
    <comment>GGUF model</comment>
    <magic><match type="string" offset="0" value="GGUF"/></magic>
    <glob pattern="*.gguf"/>
  </mime-type>
</mime-info>
