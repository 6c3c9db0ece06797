#include "readers/formats/tensorflow/graph/FetchScripts.h"

#include "model/graph/GraphSearch.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"

namespace tensorscope::tf {
namespace {

QString scriptAround(const QStringList& loading, const QString& imports = {})
{
    return "import numpy as np\nimport tensorflow.compat.v1 as tf\n" + imports
         + "\nwith tf.Graph().as_default() as graph, tf.Session() as session:\n    " + loading.join("\n    ")
         + R"(
    wanted = graph.get_tensor_by_name({fetch})
    # Each placeholder that it needs is read from a file named after it, such as images.npy.
    needed = tf.graph_util.extract_sub_graph(session.graph_def, [wanted.op.name]).node
    names = [node.name for node in needed if node.op == "Placeholder"]
    feeds = {name + ":0": np.load(name.replace("/", "_") + ".npy") for name in names}
    np.save("value.npy", session.run(wanted, feeds))
)";
}

} // namespace

QString checkpointFetchScript(const QString& metaPath, const QString& prefix)
{
    return scriptAround(
        {"saver = tf.train.import_meta_graph(" + pythonLiteral(metaPath) + ", clear_devices=True)",
         "saver.restore(session, " + pythonLiteral(prefix) + ")"});
}

QString savedModelFetchScript(const QString& folder, const pb::MetaGraphDef& meta)
{
    QStringList tags;
    for (const std::string& tag : meta.meta_info_def().tags())
        tags << pythonLiteral(toText(tag));
    return scriptAround({"tf.saved_model.load(session, [" + tags.join(", ") + "], " + pythonLiteral(folder)
                         + ", clear_devices=True)"});
}

QString frozenGraphFetchScript(const QString& path, bool isText)
{
    const QString contents = "open(" + pythonLiteral(path) + ", \"rb\").read()";
    const QString parsing = isText ? "text_format.Parse(" + contents + ", tf.GraphDef())"
                                   : "tf.GraphDef.FromString(" + contents + ")";
    return scriptAround({"definition = " + parsing, "tf.import_graph_def(definition, name=\"\")"},
                        isText ? "from google.protobuf import text_format\n" : "");
}

} // namespace tensorscope::tf
