
#include "support/Reading.h"
#include "support/Suite.h"

#include <QStringEncoder>

namespace tensorscope::testing {

class TextTensorsTest : public QObject {
    Q_OBJECT

    static void addRows(std::initializer_list<std::pair<const char*, const char*>> rows)
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        for (const auto& [text, expected] : rows)
            QTest::newRow(QByteArray(text).toPercentEncoding(" ,;[]()=").constData()) << text << expected;
    }

    static Catalog pasted(const QString& text)
    {
        return *readSource({.name = "pasted", .text = text})
                    ->runs.front()
                    ->parts.front()
                    .checkpoints.front()
                    .catalog();
    }

private slots:
    void textIsReadHoweverItWasSaved_data()
    {
        const char* const matrix = "float64 [2, 2] 1.5 -2 3 4000.25";
        addRows({
            {"1.5 -2\n3 4000.25\n", matrix},
            {"1.5\t-2\r\n\r\n3\t4000.25", matrix},
            {"1.5, -2,\r3, 4000.25,\r", matrix},
            {"1,5;-2\n;\n3;4.000,25\n", matrix},
            {"1,5 -2\n3 4000,25\n", matrix},
            {"\"1,5\",\"\u22122\"\n\"3\",\"4 000,25\"\n", matrix},
            {"Weights of layer 3\n\n1.5,-2\n3,\"4,000.25\"\n", matrix},
            {",0,1\n0,1.5,-2\n1,3,4000.25\n", matrix},
            {"# note\n150% -2 # note\n3 4.00025D+03\n", matrix},
            {"9007199254740993\n-1\n", "int64 [2] 9007199254740993 -1"},
            {"1.\n2\n", "float64 [2] 1 2"},
            {"0,05\n1,5\n", "float64 [2] 0.05 1.5"},
            {"1,5\n2,7\n", "int64 [2, 2] 1 5 2 7"},
            {"\"1\",\"\uff12\"\n", "int64 [2] 1 2"},
            {"1 2 3\n", "int64 [3] 1 2 3"},
            {"[[1 2]\n [3 4.5]]", "float64 [2, 2] 1 2 3 4.5"},
            {"[ 1  2  3\n  4  5  6\n  7  8  9\n 10]", "int64 [10] 1 2 3 4 5 6 7 8 9 10"},
            {"[ True False]", "bool [2] true false"},
            {"[1. +2.j  0.5-1.5j]", "complex128 [2] 1+2j 0.5-1.5j"},
            {"array([], shape=(0, 3), dtype=float32)", "float32 [0, 3]"},
            {"array([18446744073709551615], dtype=uint64)", "uint64 [1] 18446744073709551615"},
            {"tensor([0.5000, -inf], device='cuda:0', dtype=torch.bfloat16)", "bfloat16 [2] 0.5 -inf"},
            {"tensor(0.5000, grad_fn=<MeanBackward0>)", "float64 [] 0.5"},
            {"tf.Tensor([b'a' b'b c'], shape=(2,), dtype=string)", "string [2] a b c"},
            {"<tf.Tensor: shape=(), dtype=int32, numpy=np.int32(3)>", "int32 [] 3"},
            {"[np.float16(0.1), np.float16(nan)]", "float16 [2] 0.099975586 nan"},
            {"[np.True_, np.False_]", "bool [2] true false"},
            {"[np.int8(1), np.float32(0.5), 2]", "float64 [3] 1 0.5 2"},
            {"[np.complex64(1+2j), np.complex64(2j)]", "complex64 [2] 1+2j 0+2j"},
            {"[np.str_('a')]", "string [1] a"},
            {"{'loss': np.float32(0.1)}", "float32 [] 0.1"},
            {" 1  2\r\n 3  4\r\n[ CUDAIntType{2,2} ]\r\n", "int32 [2, 2] 1 2 3 4"},
            {"Columns 1 to 2\n100 *\n 1 2\n\nColumns 3 to 3\n100 *\n 3\n[ CPUDoubleType{1,3} ]",
             "float64 [1, 3] 100 200 300"},
            {"\x1b[1m1/4\x1b[0m [12] x[0] ['a'] [3/10]\nh: [1 2]\n", "int64 [2] 1 2"},
        });
    }

    void textIsReadHoweverItWasSaved()
    {
        QFETCH(QString, text);
        const Scratch scratch;
        QTEST(described(pasted(text)), "expected");
        for (const auto encoding :
             {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            const Catalog catalog =
                scanned(scratch, QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text));
            QTEST(described(catalog) + messagesOf(catalog.problems), "expected");
        }
    }

    void whatCannotBeReadNamesItsCause_data()
    {
        addRows({
            {"1 2\n3 4\n5\n6 7\n", "line 3 has 1 values"},
            {"1,2\n3,4\n5,x\n6,7\n", "line 3: \"x\" is not a number"},
            {"1,234\t2\n5,678\t3\n", "\"1,234\" is ambiguous"},
            {"[[1 2 ... 5]\n ...\n [1 2 ... 5]]", "summarize=-1"},
            {"#DIV/0!,2,3\n4,5,6\n7,8,9\n", "line 1: \"#DIV/0!\" is not a number"},
            {"1,2,cat\n3,4,dog\n", "line 1: \"cat\" is not a number"},
            {"[[1, 2], [3]]", "differ in length"},
            {"tensor([[1, 2],\n [3, ", "truncated"},
            {"tf.Tensor([1 2], shape=(3,), dtype=int32)", "do not fill"},
            {"[1 2 oops 4]", "interrupts"},
            {" 1 2\n 3\n[ CPUFloatType{2,2} ]", "do not fill its shape"},
            {" 1\n[ CPUComplexFloatType{1} ]", "only the real parts"},
            {"0.001 *\n 1.5\n 2.5\n 3.5\n", "no whole tensor"},
            {"Nothing to see in these 7 words.", "no printed tensor"},
        });
    }

    void whatCannotBeReadNamesItsCause()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        VERIFY_CONTAINS(errorOf([&] { pasted(text); }), expected);
    }

    void whatIsLeftOutIsReported()
    {
        const Catalog growing = pasted("1 2 3\n4 5 6\n7 8");
        QCOMPARE(described(growing), "int64 [2, 3] 1 2 3 4 5 6");
        VERIFY_CONTAINS(messagesOf(growing.problems), "line 3 is incomplete");

        VERIFY_CONTAINS(messagesOf(pasted("tensor([1, 2])\nrows:\n 3 4]]\n").problems), "from line 3");

        const Catalog gappy = pasted("1,,3\n4,5,6\n");
        QCOMPARE(described(gappy), "float64 [2, 3] 1 nan 3 4 5 6");
        VERIFY_CONTAINS(messagesOf(gappy.problems), "NaN");
    }

    void mixedOutputLosesNothing_data()
    {
        addRows({
            {"[7 1 4]\ntf.Tensor(12, shape=(), dtype=int32)\n[0.5 nan]\n",
             "int64 [3] 7 1 4; int32 [] 12; float64 [2] 0.5 nan"},
            {"a: [1, 2, 3]\nb: [4, 5, 6]\nc: [7, 8, 9]\n",
             "int64 [3] 1 2 3; int64 [3] 4 5 6; int64 [3] 7 8 9"},
            {"step 1 [7 1 4]\nstep 2 [8 2 5]\n", "int64 [3] 7 1 4; int64 [3] 8 2 5"},
            {"0.5\n0.25\n[1 2]\nTrue\n", "float64 [] 0.5; float64 [] 0.25; int64 [2] 1 2; bool [] true"},
            {"[1, 2] tensor(3) [0.5] done\nid: [4]\n[]\n",
             "int64 [2] 1 2; int64 [] 3; float64 [1] 0.5; int64 [1] 4; float64 [0]"},
            {"[1,  200] loss: 2.1\n[ 1.5] up\ntorch.Size([2, 3]) x[0, 1]\n{'a': [1, 2], 'b': Array(3, "
             "dtype=int32)}\n",
             "int64 [2] 1 2; int32 [] 3"},
            {"[1 2]\n 3\n 4\n[ CPULongType{2} ]\n5\n", "int64 [2] 1 2; int64 [2] 3 4; int64 [] 5"},
        });
    }

    void mixedOutputLosesNothing()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        const Scratch scratch;
        QStringList lines = text.split('\n', Qt::SkipEmptyParts);
        const auto listed = [](const Catalog& catalog) {
            QStringList tensors;
            for (const TensorEntry& entry : catalog.tensors)
                tensors << described(entry.tensor);
            return tensors.join("; ") + messagesOf(catalog.problems);
        };
        QCOMPARE(listed(pasted(text)), expected);
        QCOMPARE(listed(scanned(scratch, text.toUtf8(), "console.txt")), expected);

        // Whichever line comes first, it is no header.
        lines.sort();
        while (!text.contains("Type{") && std::ranges::next_permutation(lines).found)
            QCOMPARE(listed(scanned(scratch, lines.join('\n').toUtf8())).count(';'), expected.count(';'));
    }

    void aLogMayHoldPrintedTensors()
    {
        const Scratch scratch;
        for (const char* log : {"step,loss,grad\n1,0.5,tensor(0.5)\n2,0.25,tensor(2.)\n",
                                "loss,ids\n0.5,\"[1, 2]\"\n0.25,\"[3, 4]\"\n"})
            VERIFY_CONTAINS(curvesOf(*opened(scratch.write("log.csv", log))->runs.at(0)), ":0.25");
    }

    void libtorchsRowsGoWhereTheirHeadingsSay()
    {
        const Catalog catalog = scanFile(fixture("formats/libtorch.txt"));
        QCOMPARE(messagesOf(catalog.problems), "");
        QCOMPARE(described(catalog, "0"), "int64 [2, 2, 1, 2] 0 1 2 3 4 5 6 7");
        QCOMPARE(catalog.find("1")->tensor.textAt({0, 11}), "0.0014648");
        QCOMPARE(catalog.find("1")->tensor.textAt({1, 0}), "0.0015869");
        QCOMPARE(described(catalog, "2"), "float32 [] 0.5");
        QCOMPARE(described(catalog, "3"), "float32 [0, 3]");
        QCOMPARE(described(catalog, "4"), "float16 [2] nan -2");
        QCOMPARE(catalog.find("4")->label, "step 3");

        const Catalog tall = pasted(QString(" 1\n").repeated(5000) + "[ CPUByteType{5000} ]\n");
        QCOMPARE(tall.tensors.at(0).tensor.dtype(), DType::UInt8);
    }

    void aConsolesTensorsAreNumberedAndLabelled()
    {
        const Catalog catalog =
            pasted("shape [2, 3]\nbig: tensor([1, ..., 9])\n{'mean': array(2.5)}\n"
                   "<tf.Variable 'w:0' shape=(1,) dtype=float32, numpy=array([1.], dtype=float32)>\n");
        QCOMPARE(catalog.tensors.size(), 3U);
        VERIFY_CONTAINS(messagesOf(catalog.problems), "line 2");
        QCOMPARE(catalog.find("0")->label, "shape");
        QCOMPARE(catalog.find("2")->label, "mean");
        QCOMPARE(catalog.find("3")->label, "w:0");
    }
};

TENSORSCOPE_SUITE(TextTensorsTest);

} // namespace tensorscope::testing

#include "TextTensorsTest.moc"
