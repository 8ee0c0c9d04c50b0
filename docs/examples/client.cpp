// A speech stack's side of robotmem. It reads utterances from standard input, prints what is recalled for each, and
// records them.
//
//   g++ -std=c++17 client.cpp -lzmq -o client      (Debian: libzmq3-dev cppzmq-dev nlohmann-json3-dev)
//   ./client SOCKET PERSON [BUDGET_MS]
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <zmq.hpp>

using nlohmann::json;

class Memory {
 public:
  explicit Memory(const std::string& address) {
    socket_.set(zmq::sockopt::linger, 0);
    socket_.set(zmq::sockopt::immediate, true);  // queue nothing while the daemon is down
    // Together, these allow a new request after a timeout, and drop the late reply to the old one.
    socket_.set(zmq::sockopt::req_relaxed, true);
    socket_.set(zmq::sockopt::req_correlate, true);
    socket_.connect(address);
  }

  // The reply, or nothing if the daemon is down, late or refuses.
  std::optional<json> ask(const json& request, int timeout_ms) {
    using namespace std::chrono;
    const auto deadline = steady_clock::now() + milliseconds(timeout_ms);
    const std::string frame = request.dump(-1, ' ', false, json::error_handler_t::replace);
    socket_.set(zmq::sockopt::sndtimeo, timeout_ms);
    if (!socket_.send(zmq::buffer(frame))) return fail("the daemon is down");

    const int left = duration_cast<milliseconds>(deadline - steady_clock::now()).count();
    socket_.set(zmq::sockopt::rcvtimeo, std::max(left, 0));
    zmq::message_t message;
    if (!socket_.recv(message)) return fail("the daemon is late");

    json reply = json::parse(message.to_string_view());
    if (!reply["ok"]) return fail(reply["error"]["code"]);
    return reply;
  }

 private:
  static std::nullopt_t fail(const std::string& cause) {
    std::cerr << "robotmem: " << cause << '\n';
    return std::nullopt;
  }

  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::req};
};

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "usage: client SOCKET PERSON [BUDGET_MS]\n";
    return 2;
  }
  Memory memory(argv[1]);
  const std::string person = argv[2];
  const int budget_ms = argc > 3 ? std::stoi(argv[3]) : 50;
  std::random_device random;
  const std::string conversation = std::to_string(random()) + "-" + std::to_string(random());

  bool all_recorded = true;
  int count = 0;
  for (std::string text; std::getline(std::cin, text);) {
    const auto context = memory.ask({{"op", "context"}, {"person", person}, {"text", text},
                                     {"conversation", conversation}, {"budget_ms", budget_ms}},
                                    budget_ms + 5);
    // Here the dialogue model would answer, with or without this block.
    std::cout << (context ? context->value("prompt", "") : "") << std::endl;

    // A real stack does this on another thread, with its own socket, and sends the same turn again after a failure.
    const json turn = {{"id", conversation + "/" + std::to_string(++count)}, {"role", "user"}, {"text", text},
                       {"conversation", conversation}};
    all_recorded &= memory.ask({{"op", "observe"}, {"person", person}, {"turns", json::array({turn})}}, 2000).has_value();
  }
  return all_recorded ? 0 : 1;
}
